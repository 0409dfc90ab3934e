#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "gpu/shader.hpp"
#include "gpu/vulkan.hpp"

namespace vulcine::gpu {

/// Compiles each kernel when it is first used, and keeps the driver's cache on disk. Thread-safe.
class Pipelines {
public:
    explicit Pipelines(std::shared_ptr<const Gpu> gpu);
    ~Pipelines();

    vk::Pipeline get(const Kernel& kernel);

    /// The one layout of all kernels: push constants, and no descriptors.
    vk::PipelineLayout layout() const { return *layout_; }

private:
    vk::raii::Pipeline compile(const Kernel& kernel) const;
    void save() const;

    std::shared_ptr<const Gpu> gpu_;
    std::filesystem::path cacheFile_;
    size_t loadedBytes_ = 0;
    vk::raii::PipelineCache cache_{nullptr};
    vk::raii::PipelineLayout layout_{nullptr};

    std::mutex mutex_;
    std::map<std::pair<const Shader*, std::vector<uint32_t>>, vk::raii::Pipeline> compiled_;
};

}  // namespace vulcine::gpu
