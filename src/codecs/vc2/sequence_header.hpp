#pragma once

// Clause 11: the sequence header.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "picture/frames.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::vc2 {

struct SequenceHeader {
    uint32_t version = 0;
    bool lowDelay = false;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t chromaFormat = 0;  ///< 4:4:4, 4:2:2 or 4:2:0.
    bool interlaced = false;
    bool topFirst = true;
    Rational frameRate;
    Rational sampleAspect;
    uint32_t lumaDepth = 0;
    uint32_t chromaDepth = 0;
    Color color;
    bool fields = false;  ///< Whether each picture is a field.

    bool operator==(const SequenceHeader&) const = default;

    /// Components of unequal depths, or of under 8 bits, are shifted up to it.
    PixelFormat format() const;
    FieldOrder fieldOrder() const;
    uint32_t picturesInFrame() const { return fields ? 2 : 1; }
    /// 12.2: the earlier field has the even number.
    RowSet rowsOf(uint64_t picture) const {
        return fields ? RowSet{(picture % 2 == 0) == topFirst ? 0U : 1U, 2} : RowSet{};
    }
    /// 11.6.2: whether every component of every picture has a whole share of the frame.
    bool dividesEvenly() const;
};

/// Takes what follows the parse info. Throws DataError, or UnsupportedData for Dirac and for what a frame
/// cannot hold.
SequenceHeader readSequenceHeader(std::span<const uint8_t> bytes);
std::vector<uint8_t> writeSequenceHeader(const SequenceHeader& header);

/// Lists the tags that VC-2 has no name for, as in "primaries 12, transfer 13".
std::string unnamedTags(const Color& tags);

/// 11.2.2: the least version that has these colour tags.
uint32_t versionFor(const Color& color);

}  // namespace vulcine::vc2
