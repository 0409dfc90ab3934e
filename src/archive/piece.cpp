#include "archive/piece.hpp"

#include <zlib.h>

#include "archive/ebml.hpp"

namespace vulcine::archive {
namespace {

Data expand(View coded, uint64_t most) {
    constexpr uint64_t bestDeflateRatio = 1032;
    const ebml::Variable size = ebml::readVariable(coded);
    const View body = coded.subspan(size.size);
    if (size.value == 0) return {body.begin(), body.end()};
    if (size.value <= std::min(most, body.size() * bestDeflateRatio)) {
        Data bytes(size.value);
        uLongf length = bytes.size();
        if (uncompress(bytes.data(), &length, body.data(), body.size()) == Z_OK && length == bytes.size()) {
            return bytes;
        }
    }
    throw DataError("its compressed reversibility data is damaged");
}

}  // namespace

Data compressPiece(View bytes) {
    if (bytes.empty()) return {};
    uLongf length = compressBound(bytes.size());
    const Bytes body(length);
    if (compress2(body.data(), &length, bytes.data(), bytes.size(), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    if (length >= bytes.size()) return storePiece(bytes);
    return ebml::Writer().variable(bytes.size()).raw(body.slice(0, length)).bytes();
}

Data storePiece(View bytes) {
    return ebml::Writer().bigEndian(storedPrefix, 1).raw(bytes).bytes();
}

Data Piece::load(const media::File& archive, uint64_t most) const {
    if (extent.size == 0) return {};
    Data bytes = readExtent(archive, extent);
    if (coded) bytes = expand(bytes, most);
    if (bytes.size() > most) throw DataError("its reversibility data is too long");
    for (size_t i = 0; mask && i < std::min(mask->size(), bytes.size()); ++i) bytes[i] += (*mask)[i];
    return bytes;
}

void Piece::stream(const media::File& archive, const Sink& sink) const {
    if (!coded || extent.size == 0) return streamExtent(archive, extent, sink);
    if (mask || readExtent(archive, {extent.offset, 1})[0] != storedPrefix) return sink(load(archive));
    streamExtent(archive, {extent.offset + 1, extent.size - 1}, sink);
}

uint64_t Piece::loadedSize(const media::File& archive) const {
    if (!coded || extent.size == 0) return extent.size;
    const ebml::Variable size =
        ebml::readVariable(readExtent(archive, {extent.offset, std::min<uint64_t>(extent.size, 8)}));
    return size.value != 0 ? size.value : extent.size - size.size;
}

}  // namespace vulcine::archive
