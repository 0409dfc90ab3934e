#pragma once

// The Parameters and the Configuration Record of RFC 9043, 4.1 to 4.3.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "codecs/ffv1/range_coder.hpp"
#include "vulcine/pixel_format.hpp"

namespace vulcine::ffv1 {

constexpr uint32_t contextInputs = 5;

/// 4.1
struct QuantizationSet {
    /// For each input, the differences from 1 to 127 at which the next level starts, in rising order.
    std::array<std::vector<uint8_t>, contextInputs> thresholds;
    std::vector<States> initialStates;  ///< Empty where they are not coded.

    bool operator==(const QuantizationSet&) const = default;
    uint64_t contextCount() const;
    /// Whether it looks two samples back and two rows up.
    bool isLarge() const { return !thresholds[3].empty() || !thresholds[4].empty(); }
    /// 4.1.1
    std::array<int16_t, 256> table(uint32_t input) const;
};

enum class Coder { Golomb, Range, RangeCustom };

/// 4.2
struct Parameters {
    uint32_t version = 3;
    uint32_t microVersion = 4;
    Coder coder = Coder::Range;
    Transitions transitions = defaultTransitions;
    PixelFormat format;
    uint32_t columns = 1;  ///< Of the slice raster.
    uint32_t rows = 1;
    std::vector<QuantizationSet> sets;
    bool sliceCrcs = false;
    bool intra = false;

    bool operator==(const Parameters&) const = default;
    bool isRgb() const { return format.model == ColorModel::Rgb; }
    uint32_t cells() const { return columns * rows; }
    /// 3.8
    uint32_t codedBits() const { return format.depth + (isRgb() ? 1 : 0); }
    /// 4.6.5
    uint32_t setIndexCount() const { return format.alpha ? 3 : 2; }
    /// How many groups of contexts a slice has: luma, chroma, alpha.
    uint32_t contextPlanes() const { return format.planeCount() / 2 + 1; }
    /// The contexts of the largest set.
    uint32_t mostContexts() const;
    /// Of the contexts of one slice, with room for `contexts` in each group.
    uint64_t stateBytes(uint32_t contexts) const;
};

/// These throw DataError for what is damaged or unsupported.
Parameters readParameters(RangeDecoder& decoder);
Parameters readConfiguration(std::span<const uint8_t> record);

std::vector<uint8_t> writeConfiguration(const Parameters& parameters);

}  // namespace vulcine::ffv1
