#pragma once

// Clauses 10, 12 and 14: the data units around slices, and how a frame's bytes are shared out among them.
//
// A *portion* is some rows of slices of one picture with their headers: a whole picture, or a band's share.
// At a set rate it starts with a padding unit, which brings it to a size that depends on its rows alone.

#include <cstdint>
#include <span>
#include <vector>

#include "codecs/vc2/choices.hpp"
#include "codecs/vc2/encode.h"
#include "codecs/vc2/stages.hpp"

namespace vulcine::vc2 {

/// The headers of a packet, and the gaps between them that the device fills.
struct PacketPlan {
    std::vector<uint8_t> bytes;
    std::vector<Insert> inserts;  ///< Their targets count from the start of the packet.
    uint64_t size = 0;
    uint32_t lastUnit = 0;  ///< The size of the latest unit, which may be in the packet before.

    /// Returns where the gap starts.
    uint64_t addUnit(uint8_t code, std::span<const uint8_t> header, uint64_t gap = 0);
};

class Framing {
public:
    /// Throws UsageError if the rate is too low for the headers. The default rate is raised instead.
    explicit Framing(Choices choices);

    const Choices& choices() const { return choices_; }
    std::vector<uint8_t> sequenceHeaderUnit() const;

    /// The bytes that some rows of slices may take.
    uint32_t budget(Range rows) const;

    /// The size of Low Delay slices that use it all.
    SliceSizing lowDelaySizing() const;

    /// The bytes between one row of slices and the next.
    uint32_t rowGap() const;

    /// Adds a portion, whose rows end at `rowEnds` if their gaps are left out. Returns where its slices
    /// start.
    uint64_t add(PacketPlan& plan, uint64_t picture, const SliceSizing& sizing, Range rows,
                 std::span<const uint32_t> rowEnds) const;

private:
    std::vector<uint8_t> pictureHeader(uint32_t picture, const SliceSizing& sizing) const;
    uint64_t fixedBytes() const;
    uint64_t overheadOf(Range rows) const;
    uint64_t shareOf(Range rows) const;

    Choices choices_;
    std::vector<uint8_t> sequenceHeader_;
    uint64_t pictureHeaderRoom_;
    uint64_t pictureShare_ = 0;  ///< What the rows of one picture share, with their own headers and padding.
};

}  // namespace vulcine::vc2
