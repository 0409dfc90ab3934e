// Finding and opening Vulkan devices.

#include "gpu/vulkan.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <thread>

#include <fmt/format.h>

#include "gpu/validation.hpp"

namespace vulcine::gpu {
namespace {

using Features = vk::StructureChain<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                                    vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceVulkan13Features>;

std::vector<std::pair<const char*, vk::Bool32*>> requiredFeatures(Features& chain) {
    auto& v10 = chain.get<vk::PhysicalDeviceFeatures2>().features;
    auto& v11 = chain.get<vk::PhysicalDeviceVulkan11Features>();
    auto& v12 = chain.get<vk::PhysicalDeviceVulkan12Features>();
    auto& v13 = chain.get<vk::PhysicalDeviceVulkan13Features>();
    return {{"shaderInt16", &v10.shaderInt16},
            {"shaderInt64", &v10.shaderInt64},
            {"storageBuffer16BitAccess", &v11.storageBuffer16BitAccess},
            {"bufferDeviceAddress", &v12.bufferDeviceAddress},
            {"hostQueryReset", &v12.hostQueryReset},
            {"scalarBlockLayout", &v12.scalarBlockLayout},
            {"shaderInt8", &v12.shaderInt8},
            {"storageBuffer8BitAccess", &v12.storageBuffer8BitAccess},
            {"maintenance4", &v13.maintenance4}};
}

std::atomic<uint64_t> messageCount;

VKAPI_ATTR VkBool32 VKAPI_CALL onValidationMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                                   VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                                   const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                   void* /*user*/) {
    ++messageCount;
    fmt::print(stderr, "Vulkan validation: {}\n", data->pMessage);
    return VK_FALSE;
}

/// Set-up leaves a sound lavapipe in `../lib/vulcine` beside the program, where the system's drivers
/// never see it. Loaders as old as Debian 12's learn of an extra driver only from the environment.
void offerOwnLavapipe() {
    std::error_code ignored;
    const auto manifest =
        std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() /
        "lib/vulcine/lavapipe.json";
    if (manifest.is_absolute() && std::filesystem::exists(manifest, ignored)) {
        setenv("VK_ADD_DRIVER_FILES", manifest.c_str(), 0);
    }
}

std::shared_ptr<const Instance> createInstance() {
    static std::once_flag once;
    std::call_once(once, offerOwnLavapipe);

    auto instance = std::make_shared<Instance>();
    const vk::ApplicationInfo application{.pEngineName = "Vulcine", .apiVersion = VK_API_VERSION_1_3};
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    instance->handle = instance->loader.createInstance({.pApplicationInfo = &application,
                                                        .enabledExtensionCount = 1,
                                                        .ppEnabledExtensionNames = &extension});

    vk::DebugUtilsMessengerCreateInfoEXT messenger{
        .messageSeverity = vk::DebugUtilsMessageSeverityFlagBitsEXT::eWarning |
                           vk::DebugUtilsMessageSeverityFlagBitsEXT::eError,
        .messageType = vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation};
    static_cast<VkDebugUtilsMessengerCreateInfoEXT&>(messenger).pfnUserCallback = onValidationMessage;
    instance->messenger = instance->handle.createDebugUtilsMessengerEXT(messenger);
    return instance;
}

DeviceInfo::Kind kindOf(vk::PhysicalDeviceType type) {
    switch (type) {
        case vk::PhysicalDeviceType::eDiscreteGpu:
            return DeviceInfo::Kind::Discrete;
        case vk::PhysicalDeviceType::eIntegratedGpu:
            return DeviceInfo::Kind::Integrated;
        case vk::PhysicalDeviceType::eCpu:
            return DeviceInfo::Kind::Cpu;
        default:
            return DeviceInfo::Kind::Virtual;
    }
}

uint32_t largestDeviceHeap(const vk::PhysicalDeviceMemoryProperties& memory) {
    const auto deviceSize = [](const vk::MemoryHeap& heap) {
        return heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal ? heap.size : 0;
    };
    const auto heaps = std::span(memory.memoryHeaps.data(), memory.memoryHeapCount);
    return std::ranges::max_element(heaps, {}, deviceSize) - heaps.begin();
}

template <class Properties>
Properties propertiesOf(const vk::raii::PhysicalDevice& device) {
    return device.getProperties2<vk::PhysicalDeviceProperties2, Properties>().template get<Properties>();
}

DeviceInfo inspect(const vk::raii::PhysicalDevice& device) {
    const auto properties = device.getProperties();
    const auto memory = device.getMemoryProperties();
    DeviceInfo info{.name = properties.deviceName.data(),
                    .kind = kindOf(properties.deviceType),
                    .memory = memory.memoryHeaps[largestDeviceHeap(memory)].size};
    if (properties.apiVersion < VK_API_VERSION_1_3) {
        info.problem = "it lacks Vulkan 1.3; update its driver";
        return info;
    }
    const auto driver = propertiesOf<vk::PhysicalDeviceDriverProperties>(device);
    info.driver = fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data());
    const auto subgroups = propertiesOf<vk::PhysicalDeviceSubgroupProperties>(device);
    info.subgroupSize = subgroups.subgroupSize;
    if (!(subgroups.supportedOperations & vk::SubgroupFeatureFlagBits::eVote)) {
        info.problem = "it lacks Vulkan's subgroup votes; update its driver";
    }

    Features features =
        device.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                            vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceVulkan13Features>();
    for (const auto& [name, present] : requiredFeatures(features)) {
        if (*present == VK_FALSE)
            info.problem = fmt::format("it lacks the Vulkan feature {}; update its driver", name);
    }
    return info;
}

/// The first family that can do `wanted` and nothing of `unwanted`.
QueueFamily findFamily(const vk::raii::PhysicalDevice& device, vk::QueueFlags wanted, vk::QueueFlags unwanted,
                       uint32_t mostQueues) {
    const auto families = device.getQueueFamilyProperties();
    for (uint32_t index = 0; index < families.size(); ++index) {
        const auto& family = families[index];
        if ((family.queueFlags & (wanted | unwanted)) == wanted) {
            return {index, std::min(family.queueCount, mostQueues), family.timestampValidBits};
        }
    }
    return {};
}

}  // namespace

uint64_t validationMessages() {
    return messageCount;
}

std::vector<Adapter> findAdapters() {
    std::vector<Adapter> adapters;
    try {
        const auto instance = createInstance();
        for (auto& device : instance->handle.enumeratePhysicalDevices()) {
            adapters.push_back({instance, device, inspect(device)});
        }
    } catch (const vk::IncompatibleDriverError&) {
        return {};  // No driver is installed.
    } catch (const vk::InitializationFailedError&) {
        return {};  // No installed driver has its hardware.
    }
    std::ranges::stable_sort(adapters, {}, [](const Adapter& adapter) { return adapter.info.kind; });
    for (uint32_t index = 0; index < adapters.size(); ++index) adapters[index].info.index = index;
    return adapters;
}

bool Adapter::hasExtension(std::string_view name) const {
    return std::ranges::any_of(handle.enumerateDeviceExtensionProperties(),
                               [&](const auto& extension) { return name == extension.extensionName.data(); });
}

uint64_t Adapter::freeMemory() const {
    if (!hasExtension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) return info.memory;
    const auto chain = handle.getMemoryProperties2<vk::PhysicalDeviceMemoryProperties2,
                                                   vk::PhysicalDeviceMemoryBudgetPropertiesEXT>();
    const auto& budget = chain.get<vk::PhysicalDeviceMemoryBudgetPropertiesEXT>();
    const uint32_t heap =
        largestDeviceHeap(chain.get<vk::PhysicalDeviceMemoryProperties2>().memoryProperties);
    return budget.heapBudget[heap] - std::min(budget.heapBudget[heap], budget.heapUsage[heap]);
}

// Core Vulkan does not say how wide a device is. The figure steers batch sizes and never a result.
uint32_t Adapter::concurrentSubgroups() const {
    if (info.kind == DeviceInfo::Kind::Cpu) return std::max(std::thread::hardware_concurrency(), 1U);
    if (hasExtension(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
        return 4 * propertiesOf<vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV>(handle).shaderSMCount;
    }
    if (hasExtension(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) {
        const auto cores = propertiesOf<vk::PhysicalDeviceShaderCorePropertiesAMD>(handle);
        return cores.shaderEngineCount * cores.shaderArraysPerEngineCount * cores.computeUnitsPerShaderArray *
               cores.simdPerComputeUnit;
    }
    return info.kind == DeviceInfo::Kind::Discrete ? 256 : 64;
}

Gpu::Gpu(Adapter from) : adapter(std::move(from)) {
    using enum vk::QueueFlagBits;
    constexpr std::array<float, 4> priorities{};

    // A compute-only family leaves the desktop's drawing alone.
    compute = findFamily(adapter.handle, eCompute, eGraphics, priorities.size());
    if (compute.count == 0) compute = findFamily(adapter.handle, eCompute, {}, priorities.size());
    if (compute.count == 0) throw DeviceError("it has no compute queue");
    transfer = findFamily(adapter.handle, eTransfer, eCompute | eGraphics, 2);

    std::vector<vk::DeviceQueueCreateInfo> queues;
    for (const QueueFamily& family : {compute, transfer}) {
        if (family.count == 0) continue;
        queues.push_back({.queueFamilyIndex = family.index,
                          .queueCount = family.count,
                          .pQueuePriorities = priorities.data()});
    }
    Features features;
    for (const auto& [name, enabled] : requiredFeatures(features)) *enabled = VK_TRUE;
    device = adapter.handle.createDevice({.pNext = &features.get<vk::PhysicalDeviceFeatures2>(),
                                          .queueCreateInfoCount = static_cast<uint32_t>(queues.size()),
                                          .pQueueCreateInfos = queues.data()});
}

}  // namespace vulcine::gpu
