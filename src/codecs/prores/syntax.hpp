#pragma once

// The headers of a ProRes frame: RDD 36, 5.1 and 5.2.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "codecs/prores/prores.h"
#include "vulcine/video_info.hpp"

namespace vulcine::prores {

/// Quantisation weights, in rows.
using Weights = std::array<uint8_t, 64>;

struct FrameHeader {
    uint32_t version = 0;
    std::string encoder;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t chromaShift = 1;
    FieldOrder fieldOrder = FieldOrder::Progressive;
    Rational sampleAspect;
    Rational frameRate;
    Color color;
    uint32_t alphaBits = 0;
    std::array<Weights, 2> weights{};  ///< For luma and for chroma.

    bool interlaced() const { return fieldOrder != FieldOrder::Progressive; }
    uint32_t pictureCount() const { return interlaced() ? 2 : 1; }
    /// The frame's row on which a picture starts.
    uint32_t firstRowOf(uint32_t picture) const {
        return picture ^ (fieldOrder == FieldOrder::BottomFirst ? 1 : 0);
    }
    /// How many of the first `rows` of the frame belong to a picture.
    uint32_t rowsOf(uint32_t picture, uint32_t rows) const;
    SliceGrid gridOf(uint32_t picture, uint32_t log2Length) const;
    /// The weights for luma and then chroma, each `weight << 8 | place`, in the order of the scan.
    std::vector<uint16_t> scans() const;
};

/// Where the slices of a picture lie in its packet.
struct PictureLayout {
    SliceGrid grid{};
    std::vector<uint32_t> sliceStarts;  ///< With the end of the last.
    uint32_t end = 0;                   ///< Slices that pass it are cut off.
};

struct FrameLayout {
    FrameHeader header;
    std::vector<PictureLayout> pictures;
};

/// Throw DataError. A second field that cannot be found has all its slices cut off.
FrameHeader readFrameHeader(std::span<const uint8_t> packet);
FrameLayout readFrameLayout(std::span<const uint8_t> packet);

/// All that precedes the pictures, which take `pictureBytes`. An aspect or rate with no code is
/// written as unknown. Colour tags that RDD 36 lacks keep their codes from H.273, or readers would lose them.
std::vector<uint8_t> writeFrameHeader(const FrameHeader& header, uint32_t pictureBytes);

}  // namespace vulcine::prores
