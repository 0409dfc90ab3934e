#include "archive/bytes.hpp"

#include <zlib.h>

#include <fmt/format.h>

extern "C" {
#include <libavutil/md5.h>
#include <libavutil/mem.h>
}

namespace vulcine::archive {

void checkWithin(const media::File& file, Extent extent) {
    const uint64_t size = file.size().value_or(0);
    if (extent.offset > size || extent.size > size - extent.offset) {
        throw DataError("its data lies beyond the end of the file");
    }
}

void readInto(const media::File& file, uint64_t offset, std::span<uint8_t> bytes) {
    try {
        file.readAt(offset, bytes);
    } catch (const media::FileError& error) {
        throw DataError(error.what());
    }
}

Data readExtent(const media::File& file, Extent extent) {
    checkWithin(file, extent);
    Data bytes(extent.size);
    readInto(file, extent.offset, bytes);
    return bytes;
}

void streamExtent(const media::File& file, Extent extent, const Sink& sink) {
    constexpr uint64_t pieceSize = 1 << 20;
    checkWithin(file, extent);
    Data piece;
    for (uint64_t done = 0; done < extent.size; done += piece.size()) {
        piece.resize(std::min(pieceSize, extent.size - done));
        readInto(file, extent.offset + done, piece);
        sink(piece);
    }
}

uint32_t crc32Of(View bytes, uint32_t crc) {
    return bytes.empty() ? crc : crc32_z(crc, bytes.data(), bytes.size());
}

std::string hexOf(View bytes) {
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Hasher::Hasher() : state_(av_md5_alloc(), av_free) {
    if (!state_) throw std::bad_alloc();
    av_md5_init(state_.get());
}

void Hasher::add(View bytes) {
    if (!bytes.empty()) av_md5_update(state_.get(), bytes.data(), bytes.size());
}

Md5 Hasher::finish() {
    Md5 digest{};
    av_md5_final(state_.get(), digest.data());
    return digest;
}

}  // namespace vulcine::archive
