#include "gpu/context.hpp"

#include "gpu/memory_pool.hpp"
#include "gpu/pipelines.hpp"
#include "gpu/queues.hpp"

namespace vulcine::gpu {
namespace {

constexpr uint64_t gibibyte = 1 << 30;

uint64_t deviceBudget(const Adapter& adapter, uint64_t requested) {
    const uint64_t available = adapter.freeMemory() / 8 * 7;
    if (requested != 0) return std::min(requested, available);
    // Any other kind of device takes its memory from the host.
    return adapter.info.kind == DeviceInfo::Kind::Discrete ? available : std::min(available, 2 * gibibyte);
}

}  // namespace

Context::Context(const std::shared_ptr<const Gpu>& gpu, const DeviceOptions& options)
    : gpu_(gpu),
      concurrentSubgroups_(gpu->adapter.concurrentSubgroups()),
      device_(std::make_shared<MemoryPool>(gpu, Memory::Device, deviceBudget(gpu->adapter, options.memory))),
      pinned_(std::make_shared<MemoryPool>(gpu, Memory::Pinned, gibibyte * 3 / 2)),
      pipelines_(std::make_unique<Pipelines>(gpu)),
      queues_(std::make_unique<Queues>(gpu, options.timings)) {}

Context::~Context() = default;

const DeviceInfo& Context::info() const {
    return gpu_->adapter.info;
}

Buffer Context::allocate(uint64_t size, Memory memory) {
    return pool(memory).allocate(size);
}

std::vector<StageTiming> Context::timings() const {
    return queues_->timings();
}

}  // namespace vulcine::gpu
