// Cuts a raw stream into frames.

#include <algorithm>
#include <utility>

#include "codecs/vc2/data_units.hpp"
#include "vulcine/vc2_stream.hpp"

namespace vulcine {
namespace {

using vc2::parseInfoBytes;

/// Walks the units of one frame, up to the first picture of the next. A *gap* is bytes that make no unit.
/// One that stands where a frame should be gets a packet of its own, so that the decoder reports that frame.
class FrameCutter {
public:
    FrameCutter(std::span<const uint8_t> bytes, std::span<const uint8_t> configuration)
        : bytes_(bytes), reader_(configuration) {}

    std::optional<size_t> cut(bool ended) {
        while (const std::optional<vc2::Unit> unit = vc2::findUnit(bytes_, position_)) {
            skipTo(unit->head());
            if (!unit->isPicture()) {
                readOther(*unit);
            } else if (const std::optional<size_t> size = readPicture(*unit)) {
                return size;
            }
        }
        if (!ended) return std::nullopt;
        skipTo(bytes_.size());
        if (reader_.framesBegun() == 0) return bytes_.size();
        if (since_.gap) return since_.gapFollowsFrame ? since_.endBeforeGap : bytes_.size();
        // A sequence that has only begun was cut before its picture.
        return since_.openHeader ? since_.end : bytes_.size();
    }

private:
    /// What has come since the last picture or fragment.
    struct Interval {
        size_t end = 0;        ///< Of the packet, if no frame is lost.
        size_t statedEnd = 0;  ///< Of the picture, whose remains are no gap.
        bool frameIsOver = false;
        bool openHeader = false;
        std::optional<size_t> gap;  ///< The start of the first.
        bool gapFollowsFrame = false;
        size_t endBeforeGap = 0;
        size_t gapEnd = 0;
        std::optional<size_t> endAfterGap;  ///< Of the first sequence to end after it.
    };

    void skipTo(size_t next) {
        size_t start = std::exchange(position_, next);
        if (start == since_.end && start < since_.statedEnd)
            since_.end = start = std::min(since_.statedEnd, next);
        // An end of sequence that is damaged or cut costs nothing.
        const size_t size = next - start;
        const bool cutEnd = size > 4 && size < parseInfoBytes && bytes_[start + 4] == vc2::endOfSequenceCode;
        if (size == parseInfoBytes || cutEnd) {
            endSequence();
        } else if (size != 0) {
            addGap(start);
        }
    }

    void addGap(size_t start) {
        if (!since_.gap) {
            since_.gap = start;
            since_.gapFollowsFrame = since_.frameIsOver;
            since_.endBeforeGap = since_.end;
        }
        since_.gapEnd = position_;
        if (start == since_.end) since_.end = position_;
    }

    void endSequence() {
        since_.end = position_;
        since_.frameIsOver = true;
        since_.openHeader = false;
        if (since_.gap && !since_.endAfterGap) since_.endAfterGap = position_;
    }

    void readOther(const vc2::Unit& unit) {
        try {
            reader_.read(bytes_, unit, position_, vc2::UnitReader::Slices::Skipped);
        } catch (const DataError&) {  // NOLINT(bugprone-empty-catch): it is for the decoder to report.
        }
        if (unit.code == vc2::sequenceHeaderCode) since_.openHeader = true;
        if (unit.code == vc2::endOfSequenceCode) endSequence();
        if (!unit.isKnown()) skipTo(std::exchange(position_, unit.head()));
    }

    /// Gives the size of the packet, if this picture is not part of it.
    std::optional<size_t> readPicture(const vc2::Unit& unit) {
        const uint32_t before = reader_.framesBegun();
        bool endsFrame = false;
        try {
            if (const auto piece = reader_.read(bytes_, unit, position_, vc2::UnitReader::Slices::Skipped)) {
                endsFrame =
                    piece->firstSlice + piece->sliceCount == reader_.parameters().transform.sliceCount() &&
                    (!reader_.sequence().fields || piece->picture % 2 == 1);
            }
        } catch (const DataError&) {
            if (reader_.framesBegun() == before && (before == 0 || since_.frameIsOver)) {
                addGap(unit.head());
                return std::nullopt;
            }
        }
        if (reader_.framesBegun() > 1) return endOfFrame();
        if (before == 0 && since_.gap) {
            if (since_.endAfterGap) return since_.endAfterGap;
            if (since_.gap == 0 && reader_.frameNumber() != 0) return since_.gapEnd;
        }
        if (reader_.framesBegun() > before) number_ = reader_.frameNumber();
        since_ = {.end = position_, .statedEnd = unit.statedEnd, .frameIsOver = endsFrame};
        return std::nullopt;
    }

    /// The numbers tell whether a gap held a frame. If so, the next packet has an end of sequence after the
    /// gap, or else starts with the gap, and by that it is known for a lost frame.
    size_t endOfFrame() const {
        const uint32_t next = reader_.frameNumber();
        if (!since_.gap || next == number_ + 1 || (next == 0 && !since_.gapFollowsFrame)) return since_.end;
        return since_.endAfterGap ? since_.endBeforeGap : *since_.gap;
    }

    std::span<const uint8_t> bytes_;
    vc2::UnitReader reader_;
    size_t position_ = 0;
    uint32_t number_ = 0;  ///< Of this frame.
    Interval since_;
};

}  // namespace

std::optional<size_t> vc2FrameSize(std::span<const uint8_t> bytes, std::span<const uint8_t> configuration,
                                   bool ended) {
    return FrameCutter(bytes, configuration).cut(ended);
}

}  // namespace vulcine
