#pragma once

// 13.2: where the subbands of a picture lie, and which of their rows depend on which.

#include <array>
#include <cstdint>
#include <vector>

#include "codecs/vc2/sequence_header.hpp"
#include "codecs/vc2/transform.hpp"

namespace vulcine::vc2 {

/// Counts of rows, for luma and for chroma.
using Rows = std::array<uint32_t, 2>;

/// One level of the transform.
struct Level {
    uint32_t horizontalWavelet;
    uint32_t verticalWavelet;
    uint32_t firstHigh;

    /// In pairs: how far a result depends on its neighbours.
    uint32_t horizontalReach() const;
    uint32_t verticalReach() const;
    /// Of a subband, in a pair of the level's rows.
    uint32_t rowsInPair() const { return verticalWavelet == noWavelet ? 2 : 1; }
};

/// Throws UnsupportedData for a transform whose coefficients may overflow.
void checkPrecision(const SequenceHeader& sequence, const Transform& transform);

class Layout {
public:
    enum class Use { Decoding, Encoding };

    /// Throws DataError if the padding or the slices are out of all proportion to the picture, and as
    /// checkPrecision does.
    Layout(const SequenceHeader& sequence, Transform transform, Use use);

    const Transform& transform() const { return transform_; }
    const Geometry& geometry() const { return geometry_; }
    const PixelFormat& format() const { return format_; }
    uint64_t coefficientBytes() const { return words_ * sizeof(int32_t); }
    uint32_t height() const { return geometry_.components[0].height; }

    /// From the coarsest. A transform of no depth has one that splits nothing.
    const std::vector<Level>& levels() const { return levels_; }

    /// The rows of a level's subbands that the first rows of slices hold.
    Rows rowsInSlices(uint32_t level, uint32_t sliceRows) const;

    /// For each level, the rows that can be made from the first rows of slices. The last are the picture's.
    std::vector<Rows> synthesizable(uint32_t sliceRows) const;

    /// For each level, the rows of its subbands that can be made from the first rows of the picture.
    std::vector<Rows> analyzable(uint32_t pictureRows) const;

    /// The rows of slices that those fill.
    uint32_t codableSliceRows(uint32_t pictureRows) const;

private:
    Subband allocate(uint32_t width, uint32_t height, uint32_t step = 1);
    void placeSubbands(uint32_t component, Use use);

    Transform transform_;
    PixelFormat format_;
    std::vector<Level> levels_;
    Geometry geometry_{};
    uint64_t words_ = 0;
};

}  // namespace vulcine::vc2
