#pragma once

#include "gpu/commands.hpp"

namespace vulcine {

/// Buffers that are compared start on, and have a size that is, a multiple of this.
constexpr uint64_t differenceAlignment = 16;

/// Runs the commands so far, and replaces `changed` by its exclusive or with `other`, of the same size.
/// Returns whether the two differed. Only that answer crosses the bus.
bool takeDifference(gpu::Context& context, gpu::Commands& commands, const gpu::Buffer& changed,
                    const gpu::Buffer& other);

}  // namespace vulcine
