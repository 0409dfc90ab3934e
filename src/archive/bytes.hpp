#pragma once

// Runs of bytes, and their checksums.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "media/file.hpp"
#include "vulcine/packet.hpp"

struct AVMD5;

namespace vulcine::archive {

namespace fs = std::filesystem;

using Data = std::vector<uint8_t>;
using View = std::span<const uint8_t>;
/// Takes bytes piece by piece.
using Sink = std::function<void(View)>;

inline View viewOf(std::string_view text) {
    return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view textOf(View bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Part of a file.
struct Extent {
    uint64_t offset = 0;
    uint64_t size = 0;

    uint64_t end() const { return offset + size; }
};

/// Throws DataError unless the extent lies within the file.
void checkWithin(const media::File& file, Extent extent);
/// A failure to read, as of a bad sector, is a DataError.
void readInto(const media::File& file, uint64_t offset, std::span<uint8_t> bytes);
Data readExtent(const media::File& file, Extent extent);
/// For an extent of any size.
void streamExtent(const media::File& file, Extent extent, const Sink& sink);

/// Continues zlib's CRC-32, which starts at 0.
uint32_t crc32Of(View bytes, uint32_t crc = 0);

using Md5 = std::array<uint8_t, 16>;

std::string hexOf(View bytes);

class Hasher {
public:
    Hasher();
    void add(View bytes);
    Md5 finish();

private:
    std::unique_ptr<AVMD5, void (*)(void*)> state_;
};

}  // namespace vulcine::archive
