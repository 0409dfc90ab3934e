#pragma once

#include <cstdint>
#include <memory>

#include "vulcine/device.hpp"
#include "vulcine/frame.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine {

/// Changes the size of frames on the GPU, by any ratio, with a bicubic filter that widens as it reduces.
/// The arithmetic is in integers, so every device gives the same bytes. Thread-safe.
class Scaler {
public:
    /// The tags of `source` choose the chroma siting, and whether fields are scaled apart.
    /// Throws UsageError for a Bayer mosaic, and DataError for a size that no picture may have.
    Scaler(const Device& device, const VideoInfo& source, uint32_t width, uint32_t height);

    /// Waits for the result, which keeps the frame's format, times and damage.
    Frame scale(const Frame& frame) const;

    /// The source's description with the new size, and the sample aspect that keeps the displayed shape.
    /// Untagged YCbCr is tagged with the matrix assumed for its old size, if the new one suggests another.
    const VideoInfo& info() const;

private:
    class Impl;
    std::shared_ptr<const Impl> impl_;
};

}  // namespace vulcine
