#pragma once

// A plain TIFF writer that shares nothing with the library.

#include <map>

#include "support/support.hpp"

namespace vulcine::test {

struct TiffSpec {
    uint32_t samples = 3;
    uint32_t depth = 16;
    bool bigEndian = false;
    bool planar = false;
    uint32_t width = 13;
    uint32_t height = 7;
    uint32_t rowsPerStrip = 3;
    bool scattered = false;  ///< The strips come last to first, with a byte between them.
    uint32_t seed = 1;
    std::map<uint16_t, std::vector<uint32_t>> tags;  ///< Added, or in place of the usual ones.
};

/// A file of noise, whose directory follows its picture.
struct TiffFile {
    explicit TiffFile(const TiffSpec& spec = {});

    PixelFormat format;
    Data picture;  ///< In the default layout.
    Data bytes;
};

}  // namespace vulcine::test
