#pragma once

// RAWcooked's coding of a run of bytes: their size as a variable-size integer and a zlib stream,
// or a size of 0 and the bytes themselves.

#include "archive/bytes.hpp"

namespace vulcine::archive {

/// What precedes bytes that are stored as they are.
constexpr uint8_t storedPrefix = 0x80;

/// Empty for no bytes.
Data compressPiece(View bytes);
Data storePiece(View bytes);

/// Bytes in an archive that are yet to be read.
struct Piece {
    Extent extent;
    bool coded = true;                 ///< A Matroska attachment is not.
    std::shared_ptr<const Data> mask;  ///< Added to the bytes, as far as it reaches.

    /// Throws DataError, also for more than `most` bytes.
    Data load(const media::File& archive, uint64_t most = uint64_t{1} << 32) const;
    /// The same, without holding stored bytes in memory.
    void stream(const media::File& archive, const Sink& sink) const;
    /// How many bytes `load` would give. Throws DataError.
    uint64_t loadedSize(const media::File& archive) const;
};

}  // namespace vulcine::archive
