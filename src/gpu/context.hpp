#pragma once

#include <cstdint>
#include <memory>

#include "gpu/buffer.hpp"
#include "vulcine/device.hpp"

namespace vulcine::gpu {

struct Gpu;
class MemoryPool;
class Pipelines;
class Queues;

/// An open device, as the rest of the library sees it. Thread-safe.
class Context {
public:
    Context(const std::shared_ptr<const Gpu>& gpu, const DeviceOptions& options);
    ~Context();

    const DeviceInfo& info() const;

    /// About how many subgroups the device can issue instructions for at the same moment.
    uint32_t concurrentSubgroups() const { return concurrentSubgroups_; }

    /// Cheap once the pool is warm. Throws DeviceError when the budget or the device has no room.
    Buffer allocate(uint64_t size, Memory memory = Memory::Device);

    std::vector<StageTiming> timings() const;

    MemoryPool& pool(Memory memory) const { return memory == Memory::Device ? *device_ : *pinned_; }
    Pipelines& pipelines() const { return *pipelines_; }
    Queues& queues() const { return *queues_; }

private:
    std::shared_ptr<const Gpu> gpu_;
    uint32_t concurrentSubgroups_;
    std::shared_ptr<MemoryPool> device_;
    std::shared_ptr<MemoryPool> pinned_;
    std::unique_ptr<Pipelines> pipelines_;
    std::unique_ptr<Queues> queues_;
};

}  // namespace vulcine::gpu
