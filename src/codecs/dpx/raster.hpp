#pragma once

// Where the samples of a DPX file are, by the standard and as vendors write it.

#include <optional>
#include <string>
#include <vector>

#include "codecs/dpx/header.hpp"
#include "picture/packing.hpp"

namespace vulcine::dpx {

/// A picture's size and format.
struct Shape {
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
};

/// What is left of the orientation once the rows are unpacked: mirroring, and then transposing.
struct Turn {
    bool mirrored = false;
    bool transposed = false;
};

struct Raster {
    Shape stored;  ///< A row is a line of the file.
    Packing packing;
    Turn turn;
    std::vector<std::string> cases;  ///< Each way in which the file is unusual, for people to read.

    Shape upright() const;
};

/// The first element of a file of `fileSize` bytes, which holds all of it. Throws DataError.
Raster locateRaster(const Header& header, uint64_t fileSize);

/// The packing that the standard gives a header's first element, from offset 0. Throws DataError.
Packing standardPacking(const Header& header);

/// The maker whose 10-bit samples run across rows, if the file is from one.
std::string_view continuousVendor(const Header& header);

/// Moves the rows together, so that each starts with the datum after the last one's.
void removeRowAlignment(Packing& packing, const Shape& stored);

/// No value when DPX has no descriptor for a format's components.
std::optional<uint8_t> descriptorFor(const PixelFormat& format);

bool isValidDepth(uint32_t depth);

/// Whether datums of this depth fall short of whole bytes, so that the packing matters.
bool needsPacking(uint32_t depth);

/// The layout to which FFmpeg decodes such a file, or the default where it cannot.
std::string layoutOf(const Header& header, const PixelFormat& format);

/// How the samples are stored, for people to read: `CbYCrY, 10 bits, filled A, big-endian`.
std::string storageName(const Header& header);

}  // namespace vulcine::dpx
