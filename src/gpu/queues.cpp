#include "gpu/queues.hpp"

#include <algorithm>

#include "util/thread_pool.hpp"

namespace vulcine::gpu {
namespace {

constexpr uint32_t timestampsPerPool = 256;

}  // namespace

Queues::Queues(std::shared_ptr<const Gpu> gpu, bool timed)
    : gpu_(std::move(gpu)),
      timed_(timed),
      secondsPerTick_(gpu_->adapter.handle.getProperties().limits.timestampPeriod * 1e-9) {
    for (uint32_t index = 0; index < gpu_->compute.count; ++index) {
        compute_.push_back({gpu_->device.getQueue(gpu_->compute.index, index)});
    }
    for (uint32_t index = 0; index < gpu_->transfer.count; ++index) {
        transfer_.push_back({gpu_->device.getQueue(gpu_->transfer.index, index)});
    }
}

const QueueFamily& Queues::familyOf(Engine engine) const {
    return engine == Engine::Compute || transfer_.empty() ? gpu_->compute : gpu_->transfer;
}

Queues::Queue& Queues::choose(Engine engine) {
    if (&familyOf(engine) == &gpu_->compute)
        return *std::ranges::min_element(compute_, {}, &Queue::submissions);
    return engine == Engine::Upload ? transfer_.front() : transfer_.back();
}

std::unique_ptr<Recording> Queues::begin(Engine engine) {
    const QueueFamily& family = familyOf(engine);
    std::unique_ptr<Recording> recording;
    {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(spare_, &family, &Recording::family);
        if (found != spare_.end()) {
            recording = std::move(*found);
            spare_.erase(found);
        }
    }
    if (!recording) {
        const vk::raii::Device& device = gpu_->device;
        recording = std::make_unique<Recording>();
        recording->family = &family;
        recording->pool = device.createCommandPool({.queueFamilyIndex = family.index});
        recording->commands = std::move(
            device.allocateCommandBuffers({.commandPool = *recording->pool, .commandBufferCount = 1})
                .front());
        recording->done = device.createFence({});
    }
    recording->commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    return recording;
}

void Queues::markStage(Recording& recording, const char* stage) const {
    if (!timed_ || recording.family->timestampBits == 0) return;
    if (!recording.stages.empty() && recording.stages.back() == stage) return;
    const size_t pool = recording.stages.size() / timestampsPerPool;
    const uint32_t query = recording.stages.size() % timestampsPerPool;
    if (pool == recording.timestamps.size()) {
        recording.timestamps.push_back(gpu_->device.createQueryPool(
            {.queryType = vk::QueryType::eTimestamp, .queryCount = timestampsPerPool}));
    }
    recording.timestamps[pool].reset(query, 1);
    recording.commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *recording.timestamps[pool],
                                      query);
    recording.stages.push_back(stage);
}

void Queues::run(std::unique_ptr<Recording> recording, Engine engine) {
    markStage(*recording, nullptr);
    const vk::MemoryBarrier toHost{.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                   .dstAccessMask = vk::AccessFlagBits::eHostRead};
    recording->commands.pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands,
                                        vk::PipelineStageFlagBits::eHost, {}, toHost, {}, {});
    recording->commands.end();

    std::unique_lock lock(mutex_);
    Queue& queue = choose(engine);
    queue.handle.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*recording->commands},
                        *recording->done);
    ++queue.submissions;
    const bool alone = ++submissions_ == 1;
    lock.unlock();

    if (alone && gpu_->adapter.info.kind != DeviceInfo::Kind::Cpu) {
        pollBriefly([&] { return recording->done.getStatus() != vk::Result::eNotReady; });
    }
    std::ignore = gpu_->device.waitForFences(*recording->done, VK_TRUE, UINT64_MAX);
    gpu_->device.resetFences(*recording->done);
    recording->pool.reset();

    lock.lock();
    --queue.submissions;
    --submissions_;
    collectTimings(*recording);
    spare_.push_back(std::move(recording));
}

void Queues::collectTimings(Recording& recording) {
    const auto ticksAt = [&](size_t index) {
        return recording.timestamps[index / timestampsPerPool]
            .getResult<uint64_t>(index % timestampsPerPool, 1, sizeof(uint64_t),
                                 vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait)
            .second;
    };
    for (size_t index = 0; index + 1 < recording.stages.size(); ++index) {
        const uint64_t validBits = UINT64_MAX >> (64 - recording.family->timestampBits);
        auto timing = std::ranges::find(timings_, recording.stages[index], &StageTiming::stage);
        if (timing == timings_.end()) timing = timings_.insert(timing, {recording.stages[index]});
        timing->seconds +=
            static_cast<double>((ticksAt(index + 1) - ticksAt(index)) & validBits) * secondsPerTick_;
        ++timing->runs;
    }
    recording.stages.clear();
}

std::vector<StageTiming> Queues::timings() const {
    const std::scoped_lock lock(mutex_);
    return timings_;
}

}  // namespace vulcine::gpu
