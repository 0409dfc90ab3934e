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

/// The micro_version of version 4 that FFmpeg 9 writes. Drafts are not compatible with each other.
constexpr uint32_t latestDraft = 10;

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
    uint32_t crcPrefix = 0;  ///< See `crcrefWord`.
    bool intra = false;

    bool operator==(const Parameters&) const = default;
    bool atLeast(uint32_t major, uint32_t micro) const {
        return version > major || (version == major && microVersion >= micro);
    }
    bool isBayer() const { return format.model == ColorModel::Bayer; }
    /// 3.7.2: whether the planes have a colour transform, and are coded line by line.
    bool isTransformed() const { return format.model == ColorModel::Rgb || isBayer(); }
    uint32_t cells() const { return columns * rows; }

    /// A mosaic is coded as four planes of half its width and height.
    uint32_t codedPlanes() const { return isBayer() ? 4 : format.planeCount(); }
    uint32_t shiftX(uint32_t plane) const { return isBayer() ? 1 : format.shiftX(plane); }
    uint32_t shiftY(uint32_t plane) const { return isBayer() ? 1 : format.shiftY(plane); }

    /// How many groups of contexts a slice has: luma, chroma, and alpha or the difference of a mosaic's
    /// greens.
    uint32_t contextPlanes() const { return codedPlanes() / 2 + 1; }
    /// 4.6.5
    uint32_t setIndexCount() const { return version >= 4 ? contextPlanes() : format.alpha ? 3 : 2; }
    /// Those of Step::flags that hold for all steps.
    uint32_t stepFlags() const;
    /// The contexts of the largest set.
    uint32_t mostContexts() const;
    /// Of the contexts of one slice, with room for `contexts` in each group.
    uint64_t stateBytes(uint32_t contexts) const;
};

/// Whether bytes end with the right CRC.
bool crcHolds(std::span<const uint8_t> bytes, uint32_t prefix);

/// These throw DataError for what is damaged or unsupported.
Parameters readParameters(RangeDecoder& decoder);
Parameters readConfiguration(std::span<const uint8_t> record);

std::vector<uint8_t> writeConfiguration(const Parameters& parameters);

}  // namespace vulcine::ffv1
