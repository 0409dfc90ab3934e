#pragma once

// What a change of size does to a stream's description.

#include "vulcine/video_info.hpp"

namespace vulcine {

/// As `Scaler::info`.
VideoInfo scaledInfo(const VideoInfo& source, uint32_t width, uint32_t height);

/// The matrix of untagged YCbCr is guessed from its size. Tags `resized` if that guess would now be wrong.
void keepAssumedMatrix(const VideoInfo& source, VideoInfo& resized);

}  // namespace vulcine
