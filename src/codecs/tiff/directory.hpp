#pragma once

// The first image file directory of a TIFF 6.0 file.

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace vulcine::tiff {

enum class Tag : uint16_t {
    Width = 256,
    Height = 257,
    BitsPerSample = 258,
    Compression = 259,
    Photometric = 262,
    FillOrder = 266,
    StripOffsets = 273,
    Orientation = 274,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    XResolution = 282,
    YResolution = 283,
    PlanarConfiguration = 284,
    Predictor = 317,
    TileWidth = 322,
    SubDirectories = 330,
    ExtraSamples = 338,
    SampleFormat = 339,
};

/// Refers to the file, and throws DataError for whatever lies outside it.
class Directory {
public:
    explicit Directory(std::span<const uint8_t> file);

    bool bigEndian() const { return bigEndian_; }
    /// Whether another directory follows.
    bool hasNext() const { return hasNext_; }
    bool has(Tag tag) const { return entries_.contains(tag); }
    std::vector<Tag> tags() const;

    /// Empty if the tag is absent. A rational gives two numbers.
    std::vector<uint32_t> numbers(Tag tag) const;
    /// The value of a tag that has only one, or the same for every sample.
    uint32_t number(Tag tag, uint32_t absent) const;

private:
    uint32_t read(uint64_t offset, uint32_t size) const;

    std::span<const uint8_t> file_;
    bool bigEndian_;
    bool hasNext_ = false;
    std::map<Tag, uint64_t> entries_;  ///< Their offsets.
};

}  // namespace vulcine::tiff
