#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace vulcine {

enum class ColorModel {
    Gray,
    YCbCr,
    Rgb,
    Bayer,  ///< A sensor's mosaic in one plane: red and green on even rows, green and blue on odd ones.
};

/// What the samples of a picture are.
///
/// On the device every component has its own plane: Y; Y, Cb, Cr; or G, B, R; then alpha, if any.
/// A sample takes one byte up to 8 bits, the low bits of two bytes up to 16, and four at 32.
struct PixelFormat {
    ColorModel model = ColorModel::Gray;
    uint32_t depth = 0;  ///< 8 to 16 bits, or 32 for floats. 0 while the format is unknown.
    bool alpha = false;
    uint32_t chromaShiftX = 0;  ///< Cb and Cr have one sample for every 2^chromaShiftX pixels of a row.
    uint32_t chromaShiftY = 0;
    bool half = false;  ///< Whether 16-bit samples are floats.

    bool operator==(const PixelFormat&) const = default;

    bool isFloat() const { return depth == 32 || half; }
    uint32_t planeCount() const {
        return (model == ColorModel::YCbCr || model == ColorModel::Rgb ? 3 : 1) + (alpha ? 1 : 0);
    }
    uint32_t bytesPerSample() const { return depth <= 8 ? 1 : depth <= 16 ? 2 : 4; }
    bool isChroma(uint32_t plane) const { return model == ColorModel::YCbCr && (plane == 1 || plane == 2); }
    uint32_t shiftX(uint32_t plane) const { return isChroma(plane) ? chromaShiftX : 0; }
    uint32_t shiftY(uint32_t plane) const { return isChroma(plane) ? chromaShiftY : 0; }
    uint32_t planeWidth(uint32_t plane, uint32_t width) const {
        return (width + (1U << shiftX(plane)) - 1) >> shiftX(plane);
    }
    uint32_t planeHeight(uint32_t plane, uint32_t height) const {
        return (height + (1U << shiftY(plane)) - 1) >> shiftY(plane);
    }
};

// A *layout* is the arrangement of a picture in host memory. Layouts go by the names of FFmpeg's
// pixel formats and have the bytes of its `-f rawvideo`. Several hold the same samples: `gbrp16le`
// and `rgb48be` differ in layout and not in PixelFormat.

/// The samples that a layout holds. Throws UsageError for an unknown name.
PixelFormat pixelFormatOf(std::string_view layout);

/// Whether `pixelFormatOf` knows this name.
bool isLayout(std::string_view name);

/// The plainest layout for a format: planar and little-endian where FFmpeg has such a one.
std::string defaultLayout(const PixelFormat& format);

/// The size in bytes of one picture in a layout.
size_t layoutSize(std::string_view layout, uint32_t width, uint32_t height);

}  // namespace vulcine
