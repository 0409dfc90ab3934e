#pragma once

// 12.4: the transform parameters of a picture.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "codecs/vc2/bits.hpp"
#include "codecs/vc2/vc2.h"

namespace vulcine::vc2 {

/// By the wavelet's number.
constexpr std::array<std::string_view, noWavelet> waveletNames{"dd97",  "legall",   "dd137", "haar0",
                                                               "haar1", "fidelity", "daub97"};

constexpr uint32_t mostSlices = 1 << 22;

/// The parameters that decide where coefficients lie and how they are weighted.
struct Transform {
    bool lowDelay = false;
    uint32_t verticalWavelet = 0;
    uint32_t horizontalWavelet = 0;
    uint32_t depth = 0;            ///< Levels that split both ways.
    uint32_t horizontalDepth = 0;  ///< Coarser levels that split only across.
    uint32_t slicesAcross = 0;
    uint32_t slicesDown = 0;
    std::vector<uint32_t> matrix;  ///< For each subband, in the order of a slice.

    bool operator==(const Transform&) const = default;

    uint32_t levels() const { return depth + horizontalDepth; }
    uint32_t subbandCount() const { return 1 + horizontalDepth + 3 * depth; }
    uint32_t sliceCount() const { return slicesAcross * slicesDown; }
};

struct TransformParameters {
    Transform transform;
    SliceSizing sizing{};
};

/// Throws DataError.
TransformParameters readTransformParameters(HeaderReader& reader, uint32_t version, bool lowDelay);

/// The matrix must be the default one.
void writeTransformParameters(HeaderWriter& writer, uint32_t version, const TransformParameters& parameters);

/// Annex D. Not every transform has one.
std::optional<std::vector<uint32_t>> defaultMatrix(const Transform& transform);

}  // namespace vulcine::vc2
