#pragma once

// What storing and rebuilding frames may take of the host.

#include <algorithm>
#include <thread>

#include "media/task_window.hpp"

namespace vulcine::archive {

/// MD5 sets the pace, so it gets every core.
inline unsigned hashingThreads() {
    return std::clamp(std::thread::hardware_concurrency(), 2U, 32U);
}

/// The files that are being hashed. With the other stages this stays within the pool of pinned memory.
constexpr size_t hashingBytes = 640 * media::mebibyte;

/// Enough to keep the bus busy while some wait for their turn on the device.
constexpr unsigned deviceThreads = 8;

/// The bytes for a window of tasks that each take `taskBytes` of device memory, out of `share`.
inline size_t deviceWindow(uint64_t taskBytes, uint64_t share) {
    return std::min(share / 2, std::max<uint64_t>(taskBytes * deviceThreads, 64 * media::mebibyte));
}

}  // namespace vulcine::archive
