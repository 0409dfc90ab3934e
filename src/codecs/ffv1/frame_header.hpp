#pragma once

// Finds the slices of a packet and reads their headers (RFC 9043, 4.4 to 4.6 and 4.9).

#include <memory>
#include <span>
#include <vector>

#include "codecs/ffv1/ffv1.h"
#include "codecs/ffv1/parameters.hpp"
#include "vulcine/frame.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::ffv1 {

struct FrameHeader {
    bool key = false;
    /// Null on a non-key frame of version 0 or 1, which takes them from its key frame.
    std::shared_ptr<const Parameters> parameters;
    /// The readable slices, with `bytes` as an offset into the packet and `coder` after the header.
    std::vector<Slice> slices;
    /// Names the places in the slice raster that those leave empty, among other things.
    std::vector<Damage> damage;
    FieldOrder fieldOrder = FieldOrder::Unknown;
    Rational sampleAspect;
};

/// `configuration` is null for versions 0 and 1. Throws DataError when nothing is readable.
FrameHeader readFrameHeader(std::span<const uint8_t> packet,
                            const std::shared_ptr<const Parameters>& configuration, uint32_t width,
                            uint32_t height);

/// Whether any plane of the first slice uses a large set. False when it is not readable.
bool startsWithLargeSet(std::span<const uint8_t> packet, const Parameters& configuration);

/// A rectangle of the slice raster.
struct Cells {
    uint32_t column = 0;
    uint32_t row = 0;
    uint32_t columns = 1;
    uint32_t rows = 1;
};

/// 4.7.3, 4.7.4, 4.8.2, 4.8.3: a slice with its place and size filled in.
Slice placeSlice(const Parameters& parameters, uint32_t width, uint32_t height, const Cells& cells);

/// Sets a slice's flags, and its bits unless they wait for its remap tables.
void setCoding(Slice& slice, const Parameters& parameters, uint32_t flags);

/// Whether Golomb-Rice codes follow the header of a slice with these flags.
bool startsWithGolomb(const Parameters& parameters, uint32_t flags);

/// Whether slices reach the last chroma sample in one direction. At odd sizes, version 3 can miss it.
bool coversChroma(uint32_t pixels, uint32_t lastSliceStart, uint32_t shift);

/// 4.6.7
uint32_t pictureStructure(FieldOrder order);

}  // namespace vulcine::ffv1
