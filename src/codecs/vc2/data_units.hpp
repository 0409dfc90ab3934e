#pragma once

// Clauses 10, 12 and 14: reading the data units of a stream.

#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "codecs/vc2/sequence_header.hpp"
#include "codecs/vc2/slice_finder.hpp"
#include "codecs/vc2/transform.hpp"

namespace vulcine::vc2 {

// 10.5
constexpr std::string_view parseInfoPrefix = "BBCD";
constexpr uint32_t parseInfoBytes = 13;
constexpr uint8_t sequenceHeaderCode = 0x00;
constexpr uint8_t endOfSequenceCode = 0x10;
constexpr uint8_t auxiliaryCode = 0x20;
constexpr uint8_t paddingCode = 0x30;

constexpr uint8_t pictureCode(bool lowDelay, bool fragment) {
    return (lowDelay ? 0xC8 : 0xE8) | (fragment ? 0x04 : 0);
}

/// Offsets within a packet leave their top bit for marks.
constexpr size_t largestPacket = INT32_MAX;

struct ParseInfo {
    uint8_t code;
    uint32_t size;  ///< Of the data unit, with the parse info. 0 if it does not say.
};

/// No value unless the bytes start with a whole one.
std::optional<ParseInfo> readParseInfo(std::span<const uint8_t> bytes);

struct Unit {
    uint8_t code;
    size_t start;  ///< Of what follows the parse info.
    size_t end;    ///< Of all the bytes, unless it is `sized`.
    bool sized;
    size_t statedEnd;

    size_t head() const { return start - parseInfoBytes; }
    bool isPicture() const { return (code & 0x08) != 0; }
    bool isKnown() const {
        return isPicture() || code == sequenceHeaderCode || code == endOfSequenceCode ||
               code == paddingCode || (code & 0xF8) == auxiliaryCode;
    }
};

/// The first from `position` on. Its size is believed if it leads to another unit, or to the end of the
/// bytes.
std::optional<Unit> findUnit(std::span<const uint8_t> bytes, size_t position);

/// What a picture or a fragment holds.
struct Piece {
    bool opens = false;  ///< Whether it starts a picture.
    uint32_t picture = 0;
    uint32_t firstSlice = 0;
    uint32_t sliceCount = 0;
    FoundSlices slices;
};

/// Remembers the headers that later units depend on.
class UnitReader {
public:
    enum class Slices { Found, Skipped };

    /// `configuration` is empty, or the data unit of a sequence header for packets that lack their own.
    explicit UnitReader(std::span<const uint8_t> configuration = {});

    /// Reads on from `position` through the next picture or fragment, and skips whatever is not a data unit.
    /// Throws DataError for a unit that makes no sense, and may then be called again for the rest.
    std::optional<Piece> next(std::span<const uint8_t> bytes, size_t& position,
                              Slices slices = Slices::Found);

    /// The same for one unit.
    std::optional<Piece> read(std::span<const uint8_t> bytes, const Unit& unit, size_t& position,
                              Slices slices);

    /// These two throw DataError if there has been none.
    const SequenceHeader& sequence() const;
    const TransformParameters& parameters() const;

    /// It counts those whose transform parameters are damaged or lost too.
    uint32_t framesBegun() const { return framesBegun_; }
    /// Of the last that was begun.
    uint32_t frameNumber() const { return picture_.value_or(0) / sequence().picturesInFrame(); }

    /// Whether `next` has passed over anything that is not a data unit.
    bool skippedBytes() const { return skippedBytes_; }

    /// The data unit of the sequence header.
    const std::vector<uint8_t>& configuration() const { return configuration_; }

private:
    Piece readPieceHeader(uint8_t code, HeaderReader& reader);
    void beginPicture(uint32_t number);

    std::vector<uint8_t> configuration_;
    std::optional<SequenceHeader> sequence_;
    std::optional<TransformParameters> parameters_;
    std::optional<uint32_t> picture_;
    std::optional<std::pair<uint32_t, uint32_t>> lastPlace_;  ///< The row and column of its last fragment.
    uint32_t framesBegun_ = 0;
    bool skippedBytes_ = false;
};

}  // namespace vulcine::vc2
