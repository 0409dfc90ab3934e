#include "codecs/apv/codec.hpp"

#include <fmt/format.h>

#include "codecs/apv/profiles.hpp"
#include "util/math.hpp"

namespace vulcine::apv {
namespace {

/// The container's tags stand, since tools that correct them often leave the frames alone.
void mergeColor(VideoInfo& stream, const Color& coded) {
    for (const auto tag : {&Color::primaries, &Color::transfer, &Color::matrix}) {
        int& own = stream.color.*tag;
        if (own == Color::unspecified) own = coded.*tag;
        if (coded.*tag != Color::unspecified && coded.*tag != own)
            stream.details["colour"] = "the container's tags are used, in conflict with the frame header's";
    }
    if (stream.color.range == ColorRange::Unknown) stream.color.range = coded.range;
}

void describe(VideoInfo& stream, std::span<const uint8_t> firstPacket) {
    const AccessUnit unit = readAccessUnit(firstPacket);
    const FrameHeader& header = unit.header;
    stream.width = header.width;
    stream.height = header.height;
    describeCoding(stream, header);
    stream.details["level"] = fmt::format("{:g}, band {}", header.level / 30.0, header.band);
    if (!unit.metadata.frameHash.empty()) stream.details["frame hash"] = "MD5";
    if (unit.hasOtherFrames) stream.details["case"] = "only the primary frame of each access unit is decoded";
    mergeColor(stream, header.color);
    if (!stream.masteringDisplay) stream.masteringDisplay = unit.metadata.masteringDisplay;
    if (!stream.contentLight) stream.contentLight = unit.metadata.contentLight;
}

Encodable nearestEncodable(const PixelFormat& wanted, const Settings& settings) {
    return {chooseProfile(settings, wanted).format};
}

}  // namespace

void describeCoding(VideoInfo& stream, const FrameHeader& header) {
    stream.format = header.format;
    stream.layout = defaultLayout(header.format);
    if (const Profile* profile = findProfile(header.profile)) stream.details["profile"] = profile->name;
    const TileGrid grid = header.grid();
    const Tile first = grid.at(0);
    stream.details["tiles"] =
        fmt::format("{} of {}x{}", grid.count(), first.columns * macroblockSize, first.rows * macroblockSize);
}

SampleFormat sampleFormatOf(const VideoInfo& stream) {
    return {stream.format.planeCount(), stream.format.chromaShiftX, stream.format.depth};
}

uint64_t codedSamples(const VideoInfo& stream) {
    uint64_t samplesInRow = 0;
    for (uint32_t plane = 0; plane < stream.format.planeCount(); ++plane)
        samplesInRow += stream.format.planeWidth(plane, roundUp(stream.width, macroblockSize));
    return samplesInRow * roundUp(stream.height, macroblockSize);
}

const Codec& codec() {
    static const Codec apv{
        .info = {"apv",
                 {{"profile",
                   "422-10, 422-12, 444-10, 444-12, 4444-10, 4444-12 or 400-10 (default: the nearest)"},
                  {"qp", "0 to 63, or to 75 at 12 bits (default: 25, or 37 at 12 bits)"},
                  {"bitrate", "bits a second, like 800M, in place of a fixed QP"},
                  {"tile", "WxH, in multiples of 16 from 256x128 (default: 256x256)"}}},
        .describe = describe,
        .makeDecoder =
            [](gpu::Context& context, const VideoInfo& stream) {
                return makeDecoder(context, stream, {0, 0, stream.width, stream.height});
            },
        .makeEncoder = makeEncoder,
        .nearestEncodable = nearestEncodable,
        .makeRegionDecoder = makeDecoder};
    return apv;
}

}  // namespace vulcine::apv
