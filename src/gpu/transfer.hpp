#pragma once

#include <future>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/context.hpp"
#include "util/thread_pool.hpp"

namespace vulcine::gpu {

/// Copies host memory to the start of a device buffer and waits.
void upload(Context& context, const Bytes& from, const Buffer& to);

/// The same in the background, in pieces that several threads stage at once. Wait for them all.
/// If it is `urgent`, several threads share each piece too.
std::vector<std::shared_future<void>> startUpload(Context& context, ThreadPool& threads, const Bytes& from,
                                                  const Buffer& to, bool urgent);

/// Copies a device buffer to pinned memory, after `headroom` bytes that are left for the caller, and waits.
Bytes download(Context& context, const Buffer& from, size_t headroom = 0);

}  // namespace vulcine::gpu
