#include "codecs/dpx/codec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codecs/dpx/raster.hpp"
#include "codecs/dpx/tags.hpp"

namespace vulcine::dpx {
namespace {

void describe(VideoInfo& stream, std::span<const uint8_t> file) {
    const Header header = readHeader(file);
    const Raster raster = locateRaster(header, file.size());
    const Shape shape = raster.upright();
    stream.width = shape.width;
    stream.height = shape.height;
    stream.format = shape.format;
    stream.layout = layoutOf(header, shape.format);
    readTiming(header, stream);
    readColor(header, stream);

    stream.details["case"] =
        raster.cases.empty() ? "standard" : fmt::to_string(fmt::join(raster.cases, "; "));
    stream.details["storage"] = storageName(header);
    if (!header.creator.empty()) stream.details["creator"] = header.creator;
    if (!header.inputDevice.empty()) stream.details["input device"] = header.inputDevice;
}

}  // namespace

const Codec& codec() {
    static const Codec dpx{{"dpx",
                            {{"packing", "10- and 12-bit samples: filled-a (default), filled-b or packed"},
                             {"byte-order", "big (default) or little"}}},
                           describe,
                           makeDecoder,
                           makeEncoder};
    return dpx;
}

}  // namespace vulcine::dpx
