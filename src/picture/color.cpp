#include "picture/color.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "vulcine/error.hpp"

namespace vulcine {
namespace {

constexpr std::array<LumaWeights, 6> lumaWeights{{
    {1, "BT.709", 0.2126, 0.0722},
    {4, "FCC", 0.30, 0.11},
    {5, "BT.601", 0.299, 0.114},
    {6, "BT.601", 0.299, 0.114},
    {7, "ST 240", 0.212, 0.087},
    {9, "BT.2020", 0.2627, 0.0593},
}};

int matrixCode(const VideoInfo& stream) {
    constexpr int bt601Of625Lines = 5;
    constexpr int bt601Of525Lines = 6;
    constexpr int bt2020 = 9;
    if (hasMatrixTag(stream.color)) return stream.color.matrix;
    if (stream.color.primaries == bt2020) return bt2020;
    if (stream.width >= 1280 || stream.height > 576) return bt709;
    return stream.height == 576 ? bt601Of625Lines : bt601Of525Lines;
}

double cofactor(const Matrix& matrix, size_t row, size_t column) {
    const auto at = [&](size_t down, size_t across) {
        return matrix[(row + down) % 3][(column + across) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

}  // namespace

bool isAlpha(const PixelFormat& format, uint32_t plane) {
    return format.alpha && plane + 1 == format.planeCount();
}

ColorRange defaultRange(const PixelFormat& format) {
    return format.model == ColorModel::YCbCr && !format.isFloat() ? ColorRange::Limited : ColorRange::Full;
}

ColorRange rangeOf(const VideoInfo& stream) {
    return stream.color.range != ColorRange::Unknown ? stream.color.range : defaultRange(stream.format);
}

Quantization quantizationOf(const PixelFormat& format, uint32_t plane, ColorRange range) {
    if (format.isFloat()) return {0, 1};
    const int step = 1 << (format.depth - 8);
    if (range == ColorRange::Full || isAlpha(format, plane))
        return {format.isChroma(plane) ? 128 * step : 0, 256 * step - 1};
    return format.isChroma(plane) ? Quantization{128 * step, 224 * step}
                                  : Quantization{16 * step, 219 * step};
}

Matrix product(const Matrix& left, const Matrix& right) {
    Matrix result{};
    for (size_t row = 0; row < 3; ++row) {
        for (size_t column = 0; column < 3; ++column) {
            for (size_t i = 0; i < 3; ++i) result[row][column] += left[row][i] * right[i][column];
        }
    }
    return result;
}

double determinant(const Matrix& matrix) {
    double sum = 0;
    for (size_t column = 0; column < 3; ++column) sum += matrix[0][column] * cofactor(matrix, 0, column);
    return sum;
}

Matrix inverted(const Matrix& matrix) {
    Matrix result{};
    for (size_t row = 0; row < 3; ++row) {
        for (size_t column = 0; column < 3; ++column) {
            result[column][row] = cofactor(matrix, row, column) / determinant(matrix);
        }
    }
    return result;
}

Matrix LumaWeights::fromRgb() const {
    const double green = 1 - red - blue;
    const double cb = 0.5 / (1 - blue);
    const double cr = 0.5 / (1 - red);
    return {{{green, blue, red}, {-green * cb, 0.5, -red * cb}, {-green * cr, -blue * cr, 0.5}}};
}

Matrix LumaWeights::toRgb() const {
    const double green = 1 - red - blue;
    const double cb = 2 * (1 - blue);
    const double cr = 2 * (1 - red);
    return {{{1, -cb * blue / green, -cr * red / green}, {1, cb, 0}, {1, 0, cr}}};
}

bool hasMatrixTag(const Color& color) {
    // 0 is the identity, which RGB streams carry.
    return color.matrix != Color::unspecified && color.matrix != 0;
}

const LumaWeights& lumaWeightsOf(const VideoInfo& stream) {
    const int code = matrixCode(stream);
    const auto* found = std::ranges::find(lumaWeights, code, &LumaWeights::code);
    if (found == lumaWeights.end()) {
        throw UsageError(fmt::format("cannot convert between RGB and YCbCr with H.273 matrix {}", code));
    }
    return *found;
}

SitingOffset offsetOf(ChromaSiting siting) {
    switch (siting) {
        case ChromaSiting::Center:
            return {1, 1};
        case ChromaSiting::TopLeft:
            return {0, 0};
        case ChromaSiting::Top:
            return {1, 0};
        case ChromaSiting::BottomLeft:
            return {0, 2};
        case ChromaSiting::Bottom:
            return {1, 2};
        default:
            return {0, 1};
    }
}

}  // namespace vulcine
