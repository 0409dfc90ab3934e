#pragma once

#include <mutex>

#include "gpu/commands.hpp"
#include "gpu/vulkan.hpp"

namespace vulcine::gpu {

/// A command buffer with all that one submission needs. It is recycled afterwards.
struct Recording {
    const QueueFamily* family = nullptr;
    vk::raii::CommandPool pool{nullptr};
    vk::raii::CommandBuffer commands{nullptr};
    vk::raii::Fence done{nullptr};

    std::vector<vk::raii::QueryPool> timestamps;
    std::vector<const char*> stages;  ///< What starts at each timestamp.
};

/// Runs recordings on the device's queues, and times their stages. Thread-safe.
class Queues {
public:
    Queues(std::shared_ptr<const Gpu> gpu, bool timed);

    std::unique_ptr<Recording> begin(Engine engine);

    /// Counts the commands that follow as `stage`.
    void markStage(Recording& recording, const char* stage) const;

    /// Submits to the least busy queue of the engine, and waits.
    void run(std::unique_ptr<Recording> recording, Engine engine);

    std::vector<StageTiming> timings() const;

private:
    struct Queue {
        vk::raii::Queue handle;
        unsigned submissions = 0;
    };

    const QueueFamily& familyOf(Engine engine) const;
    Queue& choose(Engine engine);
    void collectTimings(Recording& recording);

    std::shared_ptr<const Gpu> gpu_;
    bool timed_;
    double secondsPerTick_;

    mutable std::mutex mutex_;
    std::vector<Queue> compute_;
    std::vector<Queue> transfer_;
    std::vector<std::unique_ptr<Recording>> spare_;
    std::vector<StageTiming> timings_;
    unsigned submissions_ = 0;  ///< In all queues.
};

}  // namespace vulcine::gpu
