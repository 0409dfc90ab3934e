#pragma once

// What the format leaves to an encoder: the slice raster and the context model.

#include "codecs/codec.hpp"
#include "codecs/ffv1/ffv1.h"
#include "codecs/ffv1/parameters.hpp"

namespace vulcine::ffv1 {

/// Throws UsageError for a format or setting that FFV1 cannot honour.
Parameters chooseParameters(const VideoInfo& stream, const Settings& settings);

SliceHeaders chooseSliceHeaders(const VideoInfo& stream, const Parameters& parameters);

/// 4.9.1
constexpr uint32_t largestSlice = (1 << 24) - 1;

}  // namespace vulcine::ffv1
