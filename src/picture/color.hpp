#pragma once

// What samples mean: ranges, matrices and siting, with the defaults for streams that do not say.

#include <array>
#include <string_view>

#include "vulcine/video_info.hpp"

namespace vulcine {

// Code points of H.273.
constexpr int bt709 = 1;  ///< As primaries, transfer and matrix alike.
constexpr int linearTransfer = 8;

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

/// From CIE XYZ to linear red, green and blue, in those orders.
constexpr Matrix xyzToBt709{{{3.2409699419, -1.5373831776, -0.4986107603},
                             {-0.9692436363, 1.8759675015, 0.0415550574},
                             {0.0556300797, -0.2039769589, 1.0569715142}}};

Matrix product(const Matrix& left, const Matrix& right);
double determinant(const Matrix& matrix);
Matrix inverted(const Matrix& matrix);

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
