#include "codecs/prores/codec.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "codecs/prores/profiles.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::prores {
namespace {

/// The container's tags stand, since tools that correct them often leave the frames alone.
void mergeColor(VideoInfo& stream, const Color& coded) {
    Color& color = stream.color;
    bool conflict = false;
    for (const auto tag : {&Color::primaries, &Color::transfer, &Color::matrix}) {
        if (color.*tag == Color::unspecified) color.*tag = coded.*tag;
        conflict = conflict || (coded.*tag != Color::unspecified && coded.*tag != color.*tag);
    }
    if (conflict) {
        stream.details["colour"] = fmt::format(
            "the container's tags {}-{}-{} are used, in conflict with the frame header's {}-{}-{}",
            color.primaries, color.transfer, color.matrix, coded.primaries, coded.transfer, coded.matrix);
    }
    if (color.range == ColorRange::Unknown) color.range = ColorRange::Limited;
}

/// Two fields may be coded as one picture, and then only the container knows of them.
void mergeFieldOrder(VideoInfo& stream, const FrameHeader& header) {
    if (stream.fieldOrder != FieldOrder::Unknown && !header.interlaced()) return;
    if (stream.fieldOrder != FieldOrder::Unknown && stream.fieldOrder != header.fieldOrder)
        stream.details["fields"] = "the frame header's order is used, in conflict with the container's";
    stream.fieldOrder = header.fieldOrder;
}

void describe(VideoInfo& stream, std::span<const uint8_t> firstPacket) {
    const FrameHeader header = readFrameHeader(firstPacket);
    if (stream.width != 0 && (stream.width != header.width || stream.height != header.height)) {
        const PictureLayout picture = readFrameLayout(firstPacket).pictures[0];
        if (picture.sliceStarts.back() != picture.end)
            throw DataError("the picture's size fits neither its slices nor the container's");
    }
    stream.width = header.width;
    stream.height = header.height;
    describeCoding(stream, header);
    mergeColor(stream, header.color);
    mergeFieldOrder(stream, header);
    if (!stream.sampleAspect.known()) stream.sampleAspect = header.sampleAspect;
    if (!stream.frameRate.known()) stream.frameRate = header.frameRate;
}

/// The encoder takes any depth as it is. Alpha that is converted goes to 16 bits, which hold it exactly.
Encodable nearestEncodable(const PixelFormat& wanted, const Settings& settings) {
    const Profile& profile = chooseProfile(settings, wanted.alpha);
    const bool full = profile.chromaShift == 0;
    PixelFormat format{ColorModel::YCbCr, wanted.depth, wanted.alpha && full, profile.chromaShift};
    if (format != wanted || wanted.isFloat()) format.depth = format.alpha ? 16 : full ? 12 : 10;
    return {format, ColorRange::Limited};
}

}  // namespace

PixelFormat formatOf(const FrameHeader& header, const VideoInfo& stream) {
    const Profile* profile = findProfile(stream.fourcc);
    const bool deep = header.chromaShift == 0 || (profile != nullptr && profile->chromaShift == 0);
    return {ColorModel::YCbCr, std::max(deep ? 12U : 10U, header.alphaBits), header.alphaBits != 0,
            header.chromaShift};
}

void describeCoding(VideoInfo& stream, const FrameHeader& header) {
    stream.format = formatOf(header, stream);
    stream.layout = defaultLayout(stream.format);
    if (const Profile* profile = findProfile(stream.fourcc)) stream.details["profile"] = profile->title;
    stream.details["version"] = std::to_string(header.version);
    stream.details["encoder"] = header.encoder;
    if (header.alphaBits != 0) stream.details["alpha"] = fmt::format("{} bits", header.alphaBits);
}

uint64_t framesToFill(const gpu::Context& context, const VideoInfo& stream, uint64_t subgroupsInTurn) {
    const uint64_t slices = uint64_t{divideUp(stream.width, macroblockSize << log2LongestSlice)} *
                            divideUp(stream.height, macroblockSize);
    return framesForLanes(context, subgroupsInTurn, colorParts * slices);
}

const Codec& codec() {
    static const Codec prores{
        {"prores",
         {{"profile", "proxy, lt, standard, hq, 4444 or 4444xq (default: hq, or 4444 with alpha)"}}},
        describe,
        [](gpu::Context& context, const VideoInfo& stream) { return makeDecoder(context, stream, 1); },
        makeEncoder,
        nearestEncodable,
        makeDecoder};
    return prores;
}

}  // namespace vulcine::prores
