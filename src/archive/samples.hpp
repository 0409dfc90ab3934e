#pragma once

// Between the bytes of a picture and its samples, on the device. Each function waits, and is thread-safe.

#include "archive/picture_file.hpp"

namespace vulcine::archive {

struct Unpacked {
    Frame frame;
    /// The picture's bytes are the exclusive or of these two. `padding` is null if it would be all 0.
    gpu::Buffer packed;
    gpu::Buffer padding;
};

Unpacked unpackPicture(const Device& device, const PictureFile& picture, const Bytes& file);

/// Whether a frame packs to just these bytes.
bool packsTo(const Device& device, const Frame& frame, const Packing& layout, const gpu::Buffer& expected);

/// A frame's bytes in a layout. Throws DataError for a layout that does not suit it.
Bytes packPicture(const Device& device, const Frame& frame, const Packing& layout);

}  // namespace vulcine::archive
