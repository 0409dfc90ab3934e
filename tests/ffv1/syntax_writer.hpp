#pragma once

// A plain FFV1 writer after RFC 9043, for the syntax that neither FFmpeg nor Vulcine writes.
// It shares only the table of default transitions with the codec.

#include <array>

#include "codecs/ffv1/range_coder.hpp"
#include "ffv1/streams.hpp"

namespace vulcine::test {

/// 4.1
struct TableSet {
    /// For each input, the lengths of the runs of equal entries, but for the last, which fills the table.
    std::array<std::vector<int>, 5> runs;
    bool statesCoded = false;
};

/// 3.8.1.1.1: how a range-coded slice ends.
enum class Ending {
    Sentinel,
    Closed,
    ShortestClosed,  ///< A byte shorter still, wherever a zero can stand for it.
    Open,
};

/// 4.2
struct StreamSyntax {
    int version = 3;  ///< 0, 1 or 3; or 4 for the draft 4.2, without RGB.
    int microVersion = 4;
    int coderType = 1;
    std::array<uint8_t, 256> oneState = ffv1::defaultTransitions.afterOne;
    int columns = 1;
    int rows = 1;
    std::vector<TableSet> sets = std::vector<TableSet>(1, TableSet{{{{1, 2, 8}, {1, 4}, {2}}}});
    int ec = 1;
    int reserved = 0;  ///< Symbols at the end of the record, or before version 3 bytes after each frame.
    Ending ending = Ending::Sentinel;
};

/// 4.6, 4.9
struct SliceSyntax {
    int x = 0;
    int y = 0;
    int width = 1;
    int height = 1;
    std::array<int, 3> sets{};
    int errorStatus = 0;
    bool resetContexts = false;
};

struct FrameSyntax {
    std::vector<SliceSyntax> slices;
    bool key = true;
};

/// A slice for each place in the raster, row by row.
std::vector<SliceSyntax> rasterOf(const StreamSyntax& syntax);

/// Takes one element of `frames` for each picture.
Stream writeStream(const Clip& clip, const StreamSyntax& syntax, const std::vector<FrameSyntax>& frames);

}  // namespace vulcine::test
