// Choosing a device.

#include "vulcine/device.hpp"

#include <fmt/format.h>

#include "gpu/commands.hpp"
#include "gpu/memory_pool.hpp"
#include "gpu/self_test.comp.hpp"
#include "gpu/self_test.h"
#include "gpu/vulkan.hpp"

namespace vulcine {
namespace {

constexpr const char* cure =
    "install your GPU's Vulkan driver, or run `./run devices` in Vulcine's folder to set up a sound lavapipe "
    "(Mesa 25 or later)";

void selfTest(gpu::Context& context) {
    const gpu::Buffer result = context.allocate(sizeof(uint32_t), gpu::Memory::Pinned);
    const gpu::SelfTestArguments arguments{.result = result.address(), .seed = 1, .rounds = 70000};
    gpu::Commands commands(context);
    commands.dispatch(shaders::gpu_self_test, arguments, {});
    commands.run();

    uint32_t expected = arguments.seed;
    for (uint32_t round = 0; round < arguments.rounds; ++round)
        expected = expected * gpu::selfTestFactor ^ round;
    if (result.as<uint32_t>()[0] != expected) {
        throw DeviceError(
            fmt::format("its driver cuts long loops short, which would corrupt pictures; {}", cure));
    }
}

/// Null, with the adapter's problem set, if the device is not sound.
std::shared_ptr<gpu::Context> open(gpu::Adapter& adapter, const DeviceOptions& options) {
    if (!adapter.info.problem.empty()) return nullptr;
    try {
        return gpu::guarded([&] {
            auto context = std::make_shared<gpu::Context>(std::make_shared<gpu::Gpu>(adapter), options);
            selfTest(*context);
            return context;
        });
    } catch (const DeviceError& error) {
        adapter.info.problem = error.what();
        return nullptr;
    }
}

bool matches(const DeviceInfo& device, const std::string& choice) {
    return choice == "auto" || (choice == "cpu" && device.kind == DeviceInfo::Kind::Cpu) ||
           choice == std::to_string(device.index);
}

}  // namespace

std::vector<DeviceInfo> listDevices() {
    std::vector<DeviceInfo> devices;
    for (gpu::Adapter& adapter : gpu::guarded(gpu::findAdapters)) {
        open(adapter, {});
        devices.push_back(adapter.info);
    }
    return devices;
}

Device::Device(const DeviceOptions& options) {
    const std::string& choice = options.choice;
    const bool isIndex = !choice.empty() && choice.find_first_not_of("0123456789") == std::string::npos;
    if (choice != "auto" && choice != "cpu" && !isIndex) {
        throw UsageError(fmt::format("the device must be auto, cpu or a number, not '{}'", choice));
    }
    std::string problems;
    for (gpu::Adapter& adapter : gpu::guarded(gpu::findAdapters)) {
        if (!matches(adapter.info, choice)) continue;
        context_ = open(adapter, options);
        if (context_) return;
        problems +=
            fmt::format("; device {} ({}): {}", adapter.info.index, adapter.info.name, adapter.info.problem);
    }
    if (!problems.empty()) throw DeviceError("no usable Vulkan device" + problems);
    if (isIndex)
        throw DeviceError(fmt::format("there is no device {}; `vulcine devices` lists them", choice));
    throw DeviceError(
        fmt::format("no {}Vulkan device was found; {}", choice == "cpu" ? "software " : "", cure));
}

const DeviceInfo& Device::info() const {
    return context_->info();
}

uint64_t Device::memoryBudget() const {
    return context_->pool(gpu::Memory::Device).budget();
}

uint64_t Device::peakMemory() const {
    return context_->pool(gpu::Memory::Device).peak();
}

Bytes Device::allocate(size_t size) const {
    return context_->allocate(size, gpu::Memory::Pinned).bytes();
}

std::vector<StageTiming> Device::timings() const {
    return context_->timings();
}

}  // namespace vulcine
