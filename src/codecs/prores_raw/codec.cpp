#include "codecs/prores_raw/codec.hpp"

#include <fmt/format.h>

#include "codecs/prores_raw/frame_header.hpp"

namespace vulcine::prores_raw {
namespace {

void describe(VideoInfo& stream, std::span<const uint8_t> firstPacket) {
    const FrameHeader header = readFrameHeader(firstPacket);
    stream.width = header.width;
    stream.height = header.height;
    stream.format = mosaicFormat;
    stream.fieldOrder = FieldOrder::Progressive;
    // Whatever the container says of colour is not about these samples.
    stream.color = {.transfer = linearTransfer, .range = ColorRange::Full};
    for (const auto& [name, value] : header.tags()) stream.tags[name] = value;
    Sensor::of(stream);  // Checks the tags.
    if (!stream.fourcc.empty()) stream.details["profile"] = stream.fourcc == "aprh" ? "RAW HQ" : "RAW";
    stream.details["version"] = std::to_string(header.version);
    stream.details["vendor"] = header.vendor;
    stream.details["tiles"] =
        fmt::format("{} of up to {}x{}", header.tiles.size(), header.squaresPerTile * squareSide, squareSide);
}

}  // namespace

const Codec& codec() {
    static const Codec proResRaw{{"prores_raw"}, describe, makeDecoder, nullptr};
    return proResRaw;
}

}  // namespace vulcine::prores_raw
