#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "vulcine/packet.hpp"

namespace vulcine {

namespace gpu {
class Context;
}

struct DeviceInfo {
    enum class Kind { Discrete, Integrated, Virtual, Cpu };

    uint32_t index = 0;
    std::string name;
    std::string driver;
    Kind kind = Kind::Cpu;
    uint64_t memory = 0;  ///< Bytes, used or not.
    uint32_t subgroupSize = 0;
    std::string problem;  ///< Why Vulcine cannot use it, and the cure. Empty when it can.
};

/// Every Vulkan device, best first, each after its self-test.
std::vector<DeviceInfo> listDevices();

struct DeviceOptions {
    /// `auto` for the best sound device, `cpu` for a software one, or an index from `listDevices`.
    std::string choice = "auto";
    /// The most device memory to take, in bytes. 0 allows most of what is free.
    uint64_t memory = 0;
    /// Measure every stage, for `Device::timings`.
    bool timings = false;
};

struct StageTiming {
    std::string stage;
    double seconds = 0;  ///< Summed over all runs. Stages overlap, so the total may exceed the wall time.
    uint64_t runs = 0;
};

/// An open GPU. Copies share it, and it closes when they and all that was made from it are gone.
/// Every method is thread-safe.
class Device {
public:
    /// Throws DeviceError, naming the cure, when no device passes its self-test.
    explicit Device(const DeviceOptions& options = {});

    const DeviceInfo& info() const;

    /// The device memory that Vulcine may take, and the most it has held so far.
    uint64_t memoryBudget() const;
    uint64_t peakMemory() const;

    /// Pinned host memory. A packet that is read into it reaches the device with no further copy.
    Bytes allocate(size_t size) const;

    /// Device time by stage, in order of first use. Empty without `DeviceOptions::timings`.
    std::vector<StageTiming> timings() const;

    /// For the library's own use.
    gpu::Context& context() const { return *context_; }

private:
    std::shared_ptr<gpu::Context> context_;
};

}  // namespace vulcine
