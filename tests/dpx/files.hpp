#pragma once

// A plain DPX writer that shares nothing with the library, and short ways to call the codec.

#include <map>

#include "support/support.hpp"

namespace vulcine::test {

struct DpxSpec {
    uint8_t descriptor = 50;
    uint32_t depth = 10;
    uint16_t packing = 1;
    bool bigEndian = true;
    uint32_t width = 14;
    uint32_t height = 5;
    uint32_t headerSize = 2048;
    uint32_t linePadding = 0;
    bool alignRows = true;
    uint32_t seed = 1;
};

void PrintTo(const DpxSpec& spec, std::ostream* out);

/// A file of noise whose padding bits are all set, and whose optional fields are undefined.
struct DpxFile {
    explicit DpxFile(const DpxSpec& spec = {});

    /// Changes a header field of `size` bytes.
    DpxFile& set(size_t offset, uint32_t value, size_t size = 4);
    DpxFile& setFloat(size_t offset, float value);
    DpxFile& setText(size_t offset, const std::string& text);

    PixelFormat format;
    Data picture;  ///< As stored, in the default layout.
    Data bytes;
    bool bigEndian;
};

/// A field of a big-endian file.
uint32_t fieldOf(const Data& file, size_t offset, size_t size = 4);

VideoInfo describeDpx(const Data& file, VideoInfo known = {});

/// The picture in `layout`, or in the default layout.
Data decodeDpx(const Data& file, const std::string& layout = "");

VideoInfo dpxStream(const std::string& layout, uint32_t width, uint32_t height);

/// `count` files of one picture, which is in the default layout.
std::vector<Data> encodeDpx(const VideoInfo& stream, const Data& picture,
                            const std::map<std::string, std::string>& settings = {}, size_t count = 1);

}  // namespace vulcine::test
