#pragma once

// The plan of a pixel format conversion.

#include <vector>

#include "picture/convert.h"
#include "vulcine/video_info.hpp"

namespace vulcine {

/// What a stream is once it is converted to another format.
VideoInfo convertedInfo(const VideoInfo& source, const PixelFormat& format);

/// How to make each plane of `target`, which is from `convertedInfo`.
std::vector<PlaneRecipe> planeRecipes(const VideoInfo& source, const VideoInfo& target);

/// Whether a term's source plane is on another grid than its target.
bool resamples(const Term& term);

}  // namespace vulcine
