#include "gpu/pipelines.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include <fmt/format.h>

namespace vulcine::gpu {
namespace {

namespace fs = std::filesystem;

/// Empty when the user has no cache folder.
fs::path cacheFileFor(const Gpu& gpu) {
    const char* xdg = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    const fs::path folder = xdg != nullptr && *xdg != 0 ? xdg
                            : home != nullptr           ? fs::path(home) / ".cache"
                                                        : "";
    if (!folder.is_absolute()) return {};
    const auto properties = gpu.adapter.handle.getProperties();
    return folder / "vulcine" / fmt::format("{:02x}.pipelines", fmt::join(properties.pipelineCacheUUID, ""));
}

// Drivers trust their cache, so the file starts with a checksum of the rest.
std::string checksumOf(std::string_view data) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(data));
}

std::string loadCache(const fs::path& file) {
    std::ostringstream contents;
    contents << std::ifstream(file, std::ios::binary).rdbuf();
    const std::string_view stored = contents.view();
    const std::string_view data = stored.substr(std::min(stored.size(), checksumOf("").size()));
    return stored.starts_with(checksumOf(data)) ? std::string(data) : "";
}

}  // namespace

Pipelines::Pipelines(std::shared_ptr<const Gpu> gpu) : gpu_(std::move(gpu)), cacheFile_(cacheFileFor(*gpu_)) {
    const std::string data = loadCache(cacheFile_);
    loadedBytes_ = data.size();
    cache_ = gpu_->device.createPipelineCache({.initialDataSize = data.size(), .pInitialData = data.data()});
    const vk::PushConstantRange arguments{.stageFlags = vk::ShaderStageFlagBits::eCompute, .size = 128};
    layout_ =
        gpu_->device.createPipelineLayout({.pushConstantRangeCount = 1, .pPushConstantRanges = &arguments});
}

Pipelines::~Pipelines() {
    try {
        save();
    } catch (const std::exception&) {
        // Without a cache the next start is slower, and no less right.
    }
}

vk::Pipeline Pipelines::get(const Kernel& kernel) {
    const std::scoped_lock lock(mutex_);
    const std::pair key{kernel.shader, kernel.constants};
    auto found = compiled_.find(key);
    if (found == compiled_.end()) found = compiled_.emplace(key, compile(kernel)).first;
    return *found->second;
}

vk::raii::Pipeline Pipelines::compile(const Kernel& kernel) const {
    std::vector<vk::SpecializationMapEntry> entries;
    for (uint32_t id = 0; id < kernel.constants.size(); ++id) entries.push_back({id, id * 4, 4});
    const vk::SpecializationInfo specialization{.mapEntryCount = static_cast<uint32_t>(entries.size()),
                                                .pMapEntries = entries.data(),
                                                .dataSize = entries.size() * 4,
                                                .pData = kernel.constants.data()};
    const auto module = gpu_->device.createShaderModule(
        {.codeSize = kernel.shader->code.size_bytes(), .pCode = kernel.shader->code.data()});
    return gpu_->device.createComputePipeline(cache_, {.stage = {.stage = vk::ShaderStageFlagBits::eCompute,
                                                                 .module = *module,
                                                                 .pName = "main",
                                                                 .pSpecializationInfo = &specialization},
                                                       .layout = *layout_});
}

void Pipelines::save() const {
    const std::vector<uint8_t> bytes = cache_.getData();
    if (cacheFile_.empty() || bytes.size() == loadedBytes_) return;
    const std::string_view data(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const fs::path temporary = fmt::format("{}.{}", cacheFile_.string(), gettid());
    fs::create_directories(cacheFile_.parent_path());
    std::ofstream(temporary, std::ios::binary) << checksumOf(data) << data;
    fs::rename(temporary, cacheFile_);
}

}  // namespace vulcine::gpu
