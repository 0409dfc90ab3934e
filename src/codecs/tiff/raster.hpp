#pragma once

// Where the samples of an uncompressed TIFF file are.

#include "codecs/tiff/directory.hpp"
#include "picture/packing.hpp"

namespace vulcine::tiff {

/// Rows whose strips follow one another in the file.
struct Band {
    uint32_t firstRow = 0;
    uint32_t rowCount = 0;
    Packing packing;
};

struct Raster {
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    std::vector<Band> bands;  ///< Most files have one.
};

/// The first picture of a file of `fileSize` bytes, which holds all of it. Throws DataError, or
/// UnsupportedData for what is not uncompressed grey or RGB in strips.
Raster locateRaster(const Directory& directory, uint64_t fileSize);

}  // namespace vulcine::tiff
