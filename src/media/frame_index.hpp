#pragma once

// What a container says of its frames without their being read.

#include "media/demuxer.hpp"
#include "media/frame_clock.hpp"

namespace vulcine::media {

/// From the video's duration, if the file states one.
std::optional<int64_t> estimateFrameCount(const Demuxer& demuxer, Rational frameRate);

/// A frame's time in the container, if its index shows that every frame up to it is on the clock's grid.
std::optional<int64_t> indexedTimeOf(const fs::path& path, int64_t frame, const FrameClock& clock);

}  // namespace vulcine::media
