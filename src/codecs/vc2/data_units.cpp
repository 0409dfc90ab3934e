#include "codecs/vc2/data_units.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vulcine::vc2 {
namespace {

constexpr uint8_t pictureBit = 0x08;

std::string_view textOf(std::span<const uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct Unit {
    uint8_t code;
    size_t start;  ///< Of what follows the parse info.
    size_t end;    ///< Of all the bytes, unless it is `sized`.
    bool sized;
};

/// A unit's size is believed if it leads to another unit, or to the end of the bytes.
std::optional<Unit> findUnit(std::span<const uint8_t> bytes, size_t position) {
    const size_t start = std::min(textOf(bytes).find(parseInfoPrefix, position), bytes.size());
    const std::optional<ParseInfo> info = readParseInfo(bytes.subspan(start));
    if (!info) return std::nullopt;
    const size_t end = start + info->size;
    const bool sized = info->size >= parseInfoBytes && end <= bytes.size() &&
                       parseInfoPrefix.starts_with(textOf(bytes).substr(end, parseInfoPrefix.size()));
    return Unit{info->code, start + parseInfoBytes, sized ? end : bytes.size(), sized};
}

}  // namespace

std::optional<ParseInfo> readParseInfo(std::span<const uint8_t> bytes) {
    if (bytes.size() < parseInfoBytes || !textOf(bytes).starts_with(parseInfoPrefix)) return std::nullopt;
    return ParseInfo{bytes[4], HeaderReader(bytes.subspan(5)).literal(4)};
}

UnitReader::UnitReader(std::span<const uint8_t> configuration) {
    size_t position = 0;
    next(configuration, position);
}

std::optional<Piece> UnitReader::next(std::span<const uint8_t> bytes, size_t& position, Slices slices) {
    while (const std::optional<Unit> unit = findUnit(bytes, position)) {
        const std::span<const uint8_t> body = bytes.subspan(unit->start, unit->end - unit->start);
        position = unit->sized ? unit->end : unit->start;
        if (unit->code == sequenceHeaderCode) {
            sequence_ = readSequenceHeader(body);
            if (unit->sized) configuration_.assign(body.begin() - parseInfoBytes, body.end());
        } else if (unit->code == auxiliaryCode && sequence_ && textOf(body).starts_with("Lavc")) {
            // FFmpeg codes the top field first, whatever its base format implies.
            sequence_->topFirst = true;
        } else if ((unit->code & pictureBit) != 0) {
            HeaderReader reader(body);
            Piece piece = readPieceHeader(unit->code, reader);
            if (unit->sized && slices == Slices::Skipped) return piece;
            piece.slices = findSlices(bytes.first(unit->end), unit->start + reader.bytesRead(), unit->sized,
                                      parameters(), piece.firstSlice, piece.sliceCount);
            position = unit->sized ? unit->end : std::min(piece.slices.end, bytes.size());
            return piece;
        }
    }
    position = bytes.size();
    return std::nullopt;
}

/// 12.2 and 14.2
Piece UnitReader::readPieceHeader(uint8_t code, HeaderReader& reader) {
    const bool lowDelay = (code & 0x20) == 0;
    const bool fragment = (code & 0x04) != 0 && sequence().version >= 3;
    if (code != pictureCode(lowDelay, fragment))
        throw UnsupportedData(fmt::format("parse code {:#04x} is a picture of Dirac, and not of VC-2", code));
    Piece piece{.picture = reader.literal(4)};
    if (fragment) {
        reader.literal(2);  // The length of its data, which encoders may leave as 0.
        piece.sliceCount = reader.literal(2);
    }
    piece.opens = piece.sliceCount == 0;
    if (piece.opens) {
        const bool secondField = sequence().fields && piece.picture % 2 == 1 && picture_ == piece.picture - 1;
        if (!secondField) ++framesBegun_;
        picture_ = piece.picture;
        parameters_.reset();
        parameters_ = readTransformParameters(reader, sequence().version, lowDelay);
        if (!fragment) piece.sliceCount = parameters().transform.sliceCount();
        return piece;
    }
    const Transform& transform = parameters().transform;
    const uint32_t column = reader.literal(2);
    piece.firstSlice = reader.literal(2) * transform.slicesAcross + column;
    if (piece.picture != picture_ || lowDelay != transform.lowDelay || column >= transform.slicesAcross ||
        piece.firstSlice + piece.sliceCount > transform.sliceCount()) {
        throw DataError("a fragment does not belong to its picture");
    }
    return piece;
}

const SequenceHeader& UnitReader::sequence() const {
    if (!sequence_) throw DataError("there is no VC-2 sequence header");
    return *sequence_;
}

const TransformParameters& UnitReader::parameters() const {
    if (!parameters_) throw DataError("the start of a picture is missing");
    return *parameters_;
}

}  // namespace vulcine::vc2
