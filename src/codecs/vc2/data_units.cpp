#include "codecs/vc2/data_units.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vulcine::vc2 {
namespace {

std::string_view textOf(std::span<const uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::optional<Unit> findUnit(std::span<const uint8_t> bytes, size_t position) {
    const size_t start = std::min(textOf(bytes).find(parseInfoPrefix, position), bytes.size());
    const std::optional<ParseInfo> info = readParseInfo(bytes.subspan(start));
    if (!info) return std::nullopt;
    const size_t end = start + info->size;
    const bool sized = info->size >= parseInfoBytes && end <= bytes.size() &&
                       parseInfoPrefix.starts_with(textOf(bytes).substr(end, parseInfoPrefix.size()));
    return Unit{info->code, start + parseInfoBytes, sized ? end : bytes.size(), sized, end};
}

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
        skippedBytes_ = skippedBytes_ || unit->head() > position || !unit->isKnown();
        if (std::optional<Piece> piece = read(bytes, *unit, position, slices)) return piece;
    }
    position = bytes.size();
    return std::nullopt;
}

std::optional<Piece> UnitReader::read(std::span<const uint8_t> bytes, const Unit& unit, size_t& position,
                                      Slices slices) {
    const std::span<const uint8_t> body = bytes.subspan(unit.start, unit.end - unit.start);
    position = unit.sized ? unit.end : unit.start;
    if (unit.code == sequenceHeaderCode) {
        sequence_ = readSequenceHeader(body);
        if (unit.sized) configuration_.assign(body.begin() - parseInfoBytes, body.end());
    } else if (unit.code == auxiliaryCode && sequence_ && textOf(body).starts_with("Lavc")) {
        // FFmpeg codes the top field first, whatever its base format implies.
        sequence_->topFirst = true;
    } else if (unit.isPicture()) {
        HeaderReader reader(body);
        Piece piece = readPieceHeader(unit.code, reader);
        if (unit.sized && slices == Slices::Skipped) return piece;
        piece.slices = findSlices(bytes.first(unit.end), unit.start + reader.bytesRead(), unit.sized,
                                  parameters(), piece.firstSlice, piece.sliceCount);
        position = unit.sized ? unit.end : std::min(piece.slices.end, bytes.size());
        return piece;
    }
    return std::nullopt;
}

void UnitReader::beginPicture(uint32_t number) {
    const bool secondField = sequence().fields && number % 2 == 1 && picture_ == number - 1;
    if (!secondField) ++framesBegun_;
    picture_ = number;
    parameters_.reset();
    lastPlace_.reset();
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
        beginPicture(piece.picture);
        parameters_ = readTransformParameters(reader, sequence().version, lowDelay);
        if (!fragment) piece.sliceCount = parameters().transform.sliceCount();
        return piece;
    }
    const uint32_t column = reader.literal(2);
    const uint32_t row = reader.literal(2);
    // Another number may be damage, but if the slices start again too, the opening fragment is lost.
    const std::pair place(row, column);
    if (!picture_ || (piece.picture != picture_ && place <= lastPlace_)) beginPicture(piece.picture);
    lastPlace_ = place;
    const Transform& transform = parameters().transform;
    piece.firstSlice = row * transform.slicesAcross + column;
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
