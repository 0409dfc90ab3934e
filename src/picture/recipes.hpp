#pragma once

// The plan of a pixel format conversion.

#include <vector>

#include "picture/convert.h"
#include "vulcine/video_info.hpp"

namespace vulcine {

/// What a stream is once it is converted to another format. A mosaic must be demosaiced first.
VideoInfo convertedInfo(const VideoInfo& source, const PixelFormat& format, ColorRange range);

/// How to make one plane of a converted frame.
struct PlaneRecipe {
    std::vector<uint32_t> sources;  ///< The planes that go into it.
    uint32_t firstResampled = 0;    ///< The sources before this one are on its grid.
    ConvertArguments arguments{};   ///< All but the addresses and strides.
};

/// One for each plane of `target`, which is from `convertedInfo`.
std::vector<PlaneRecipe> planeRecipes(const VideoInfo& source, const VideoInfo& target);

}  // namespace vulcine
