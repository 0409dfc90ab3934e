#pragma once

// What samples mean: ranges, matrices and siting, with the defaults for streams that do not say.

#include <array>
#include <string_view>

#include "vulcine/video_info.hpp"

namespace vulcine {

bool isAlpha(const PixelFormat& format, uint32_t plane);

/// Limited for integer YCbCr and otherwise full.
ColorRange defaultRange(const PixelFormat& format);

/// That of its tag, or else the default.
ColorRange rangeOf(const VideoInfo& stream);

/// sample = zero + span * value, where a value runs from 0 to 1, or from -0.5 to 0.5 for chroma.
struct Quantization {
    int zero;
    int span;
};

Quantization quantizationOf(const PixelFormat& format, uint32_t plane, ColorRange range);

/// Rows are the target's planes and columns the source's, each in the order of PixelFormat.
using Matrix = std::array<std::array<double, 3>, 3>;

/// The weights of red and blue in luma.
struct LumaWeights {
    int code;  ///< In H.273.
    std::string_view name;
    double red;
    double blue;

    Matrix fromRgb() const;
    Matrix toRgb() const;
};

bool hasMatrixTag(const Color& color);

/// By the matrix tag; without one BT.2020 for its primaries, BT.601 for SD and BT.709 above.
/// Throws UsageError for a matrix that has no such weights.
const LumaWeights& lumaWeightsOf(const VideoInfo& stream);

/// Where a chroma sample lies among the pixels that share it: 0 on the first, 1 amid them, 2 on the last.
struct SitingOffset {
    int across;
    int down;
};

SitingOffset offsetOf(ChromaSiting siting);

}  // namespace vulcine
