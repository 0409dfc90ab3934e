#pragma once

// Vulkan's types stay inside this folder.

#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_TO_STRING
#include <vulkan/vulkan_raii.hpp>

#include <memory>
#include <string>
#include <vector>

#include "vulcine/device.hpp"
#include "vulcine/error.hpp"

namespace vulcine::gpu {

struct Instance {
    vk::raii::Context loader;
    vk::raii::Instance handle{nullptr};
    vk::raii::DebugUtilsMessengerEXT messenger{nullptr};
};

/// A device that has been found and not yet opened.
struct Adapter {
    std::shared_ptr<const Instance> instance;
    vk::raii::PhysicalDevice handle;
    DeviceInfo info;

    bool hasExtension(std::string_view name) const;
    /// The bytes of device memory that nobody uses now, as far as the driver tells.
    uint64_t freeMemory() const;
    uint32_t concurrentSubgroups() const;
};

struct QueueFamily {
    uint32_t index = 0;
    uint32_t count = 0;  ///< The queues that were created. 0 if the device has no such family.
    uint32_t timestampBits = 0;
};

/// An open Vulkan device. Everything made from it keeps it alive.
struct Gpu {
    explicit Gpu(Adapter from);

    Adapter adapter;
    QueueFamily compute;
    QueueFamily transfer;  ///< The copy engines.
    vk::raii::Device device{nullptr};
};

/// All devices, best first. Those that lack a feature have a problem; none has been self-tested.
std::vector<Adapter> findAdapters();

/// Calls `action`, and reports a Vulkan error as a DeviceError.
template <class Action>
auto guarded(Action action) {
    try {
        return action();
    } catch (const vk::DeviceLostError&) {
        throw DeviceError("the GPU stopped responding or was reset");
    } catch (const vk::SystemError& error) {
        throw DeviceError("Vulkan failed with error " + std::to_string(error.code().value()) + " in " +
                          error.what());
    }
}

}  // namespace vulcine::gpu
