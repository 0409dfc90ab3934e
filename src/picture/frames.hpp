#pragma once

#include "gpu/commands.hpp"
#include "picture/picture.h"
#include "vulcine/frame.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine {

/// The device memory that one frame takes.
uint64_t frameBytes(uint32_t width, uint32_t height, const PixelFormat& format);

/// A frame whose samples are yet to be written.
Frame allocateFrame(gpu::Context& context, uint32_t width, uint32_t height, const PixelFormat& format);

/// The rows `first`, `first + step` and so on: a whole frame, a field, or those of one colour in a mosaic.
struct RowSet {
    uint32_t first = 0;
    uint32_t step = 1;
};

Picture pictureOf(const Frame& frame, RowSet rows = {});

/// Records the filling of a frame with opaque black.
void fillBlack(gpu::Commands& commands, const Frame& frame, ColorRange range);

}  // namespace vulcine
