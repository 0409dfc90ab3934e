// Cuts a raw stream into frames.

#include "codecs/vc2/data_units.hpp"
#include "vulcine/vc2_stream.hpp"

namespace vulcine {
namespace {

/// Takes in the units after a frame, up to an end of sequence that comes before any new header.
size_t endOfFrame(std::span<const uint8_t> bytes, size_t end) {
    for (size_t position = end; const auto info = vc2::readParseInfo(bytes.subspan(position));) {
        if (info->code == vc2::endOfSequenceCode) return position + vc2::parseInfoBytes;
        const bool filler = info->code == vc2::paddingCode || info->code == vc2::auxiliaryCode;
        if (!filler || info->size == 0 || info->size > bytes.size() - position) break;
        position += info->size;
    }
    return end;
}

}  // namespace

std::optional<size_t> vc2FrameSize(std::span<const uint8_t> bytes, std::span<const uint8_t> configuration) {
    vc2::UnitReader reader(configuration);
    size_t end = 0;
    for (size_t position = 0; position < bytes.size();) {
        bool isPiece = true;
        const uint32_t before = reader.framesBegun();
        try {
            isPiece = reader.next(bytes, position, vc2::UnitReader::Slices::Skipped).has_value();
        } catch (const DataError&) {
            // A picture with a damaged header still gets its packet, so that the decoder reports it.
            isPiece = reader.framesBegun() > before;
        }
        if (reader.framesBegun() > 1) return endOfFrame(bytes, end);
        if (isPiece) end = position;
    }
    return std::nullopt;
}

}  // namespace vulcine
