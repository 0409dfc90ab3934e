#pragma once

// ProRes as SMPTE RDD 36 describes it, in plain C++ that shares nothing with the codec: a writer of frames
// with chosen contents, a strict parser, and the decoding process in double precision.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace vulcine::test::rdd36 {

using Matrix = std::array<uint8_t, 64>;
using Block = std::array<double, 64>;

struct Header {
    uint32_t width = 16;
    uint32_t height = 16;
    bool fullChroma = false;
    uint32_t interlaceMode = 0;  ///< 1 has the top field first, and 2 the bottom one.
    uint32_t alphaBits = 0;
    std::optional<Matrix> lumaMatrix;
    std::optional<Matrix> chromaMatrix;
    uint32_t version = 1;
    uint32_t encoder = 0x74657374;
    uint32_t aspectCode = 0;
    uint32_t rateCode = 0;
    std::array<uint32_t, 3> color{2, 2, 2};  ///< Primaries, transfer and matrix.
};

struct Slice {
    uint32_t column = 0;  ///< In macroblocks, as are the next two.
    uint32_t row = 0;
    uint32_t length = 0;
    uint32_t quantizationIndex = 1;
    std::array<std::vector<int>, 3> levels;  ///< In the order in which they are coded.
    std::vector<int> alpha;                  ///< Without the rows below the picture.
    size_t offset = 0;                       ///< In the frame. Only `parse` sets this and the next.
    size_t size = 0;
};

struct Picture {
    uint32_t log2SliceLength = 3;
    std::vector<Slice> slices;
};

struct Contents {
    Header header;
    std::vector<Picture> pictures;
};

/// Ways to depart from the shortest coding.
struct Liberties {
    uint32_t headerBytes = 0;  ///< At the end of every header, for later versions.
    uint32_t stuffing = 0;     ///< After the pictures.
    uint32_t zeroBytes = 0;    ///< After the coefficients of each component.
    bool reservedBits = false;
    bool noSliceCount = false;
    // RDD 36 does not allow the rest, but encoders do them.
    bool emptyChroma = false;
    bool alphaBelowPicture = false;
    bool noLastRun = false;  ///< If it is 1.
    bool wrappingAlpha = false;
};

/// A frame whose levels and alpha are all 0.
Contents blank(const Header& header, uint32_t log2SliceLength = 3);

std::vector<uint8_t> write(const Contents& contents, const Liberties& liberties = {});

/// Throws std::runtime_error for anything that RDD 36 does not allow.
Contents parse(const std::vector<uint8_t>& frame);

/// The planes one after another, at a depth, clipped but with their fractions.
std::vector<double> reconstruct(const Contents& contents, uint32_t depth);

/// When a block's coefficient, counted in rows, comes in the scan.
uint32_t scanIndex(uint32_t place, bool interlaced);

Block forwardDct(const Block& samples);
Block inverseDct(const Block& coefficients);

}  // namespace vulcine::test::rdd36
