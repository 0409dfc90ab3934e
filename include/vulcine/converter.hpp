#pragma once

#include <memory>

#include "vulcine/device.hpp"
#include "vulcine/frame.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine {

/// Changes the pixel format of frames on the GPU: depth, colour model, subsampling and alpha.
/// The arithmetic is in integers, so every device gives the same bytes. Thread-safe.
///
/// A mosaic is demosaiced, and cropped as its `SENSOR_` tags say. If they give levels, white balance or a
/// matrix, it becomes BT.709: linear light for a float target, and otherwise a picture for a display.
class Converter {
public:
    /// The tags of `source` choose matrix, range and chroma siting, and whether fields are filtered apart.
    /// An unknown `range` keeps the source's within a colour model, and is otherwise the new model's usual
    /// one.
    Converter(const Device& device, const VideoInfo& source, const PixelFormat& target,
              ColorRange range = ColorRange::Unknown);

    /// Waits for the result, which keeps the frame's times and damage.
    Frame convert(const Frame& frame) const;

    /// The source's description with the new format, and the size and the colour tags that now hold.
    const VideoInfo& info() const;

private:
    class Impl;
    std::shared_ptr<const Impl> impl_;
};

}  // namespace vulcine
