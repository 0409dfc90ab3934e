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
    std::optional<uint32_t> frame;
    uint32_t picture = 0;
    size_t end = 0;
    for (size_t position = 0; position < bytes.size();) {
        try {
            const auto piece = reader.next(bytes, position, vc2::UnitReader::Slices::Skipped);
            if (!piece) break;
            if (piece->opens) {
                const bool secondField =
                    reader.sequence().fields && picture % 2 == 0 && piece->picture == picture + 1;
                if (frame && !secondField) return endOfFrame(bytes, end);
                picture = piece->picture;
                frame = picture;
            }
            end = position;
        } catch (const DataError&) {
            // The damaged unit goes to the decoder, which reports it.
            continue;
        }
    }
    return std::nullopt;
}

}  // namespace vulcine
