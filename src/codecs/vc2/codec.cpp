#include "codecs/vc2/codec.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "codecs/vc2/data_units.hpp"
#include "codecs/vc2/layout.hpp"
#include "util/math.hpp"

namespace vulcine::vc2 {
namespace {

/// How many subgroups take turns to hide each other's waits, if slices have the usual 32x16 pixels.
constexpr uint64_t subgroupsInTurn = 22;
constexpr uint64_t usualSlicePixels = 512;

void describe(VideoInfo& stream, std::span<const uint8_t> firstPacket) {
    UnitReader reader(stream.configuration);
    try {
        size_t position = 0;
        if (reader.next(firstPacket, position, UnitReader::Slices::Skipped)) {
            checkPrecision(reader.sequence(), reader.parameters().transform);
            describeTransform(stream, reader.parameters().transform);
        }
    } catch (const UnsupportedData&) {
        throw;
    } catch (const DataError&) {
        // After a sound sequence header, a damaged picture is for the decoder to report.
        if (reader.configuration().empty()) throw;
    }
    describeSequence(stream, reader.sequence());
    stream.configuration = reader.configuration();
}

Encodable nearestEncodable(const PixelFormat& wanted, const Settings& /*settings*/) {
    PixelFormat format{wanted.model == ColorModel::Rgb ? ColorModel::Rgb : ColorModel::YCbCr,
                       wanted.isFloat() ? 16 : wanted.depth};
    format.chromaShiftX = std::min(wanted.chromaShiftX, 1U);
    format.chromaShiftY = std::min(wanted.chromaShiftY, format.chromaShiftX);
    return {format};
}

}  // namespace

void describeSequence(VideoInfo& stream, const SequenceHeader& sequence) {
    stream.width = sequence.width;
    stream.height = sequence.height;
    stream.format = sequence.format();
    stream.layout = defaultLayout(stream.format);
    // The container's colour tags stand, since it can name more than VC-2 can.
    for (const auto tag : {&Color::primaries, &Color::transfer, &Color::matrix}) {
        if (stream.color.*tag == Color::unspecified) stream.color.*tag = sequence.color.*tag;
    }
    stream.color.range = sequence.color.range;
    if (stream.fieldOrder == FieldOrder::Unknown || sequence.fields)
        stream.fieldOrder = sequence.fieldOrder();
    if (!stream.sampleAspect.known()) stream.sampleAspect = sequence.sampleAspect;
    if (!stream.frameRate.known()) stream.frameRate = sequence.frameRate;
    stream.details["profile"] = sequence.lowDelay ? "Low Delay" : "High Quality";
    stream.details["version"] = std::to_string(sequence.version);
    if (sequence.fields) stream.details["pictures"] = "fields";
    if (std::min(sequence.lumaDepth, sequence.chromaDepth) != stream.format.depth) {
        stream.details["coded bits"] =
            fmt::format("{} of luma and {} of chroma, shifted up", sequence.lumaDepth, sequence.chromaDepth);
    }
}

void describeTransform(VideoInfo& stream, const Transform& transform) {
    std::string& text = stream.details["transform"];
    text = fmt::format("{}, depth {}", waveletNames[transform.verticalWavelet], transform.depth);
    if (transform.horizontalDepth != 0 || transform.horizontalWavelet != transform.verticalWavelet)
        text += fmt::format("; across, {}, depth {}", waveletNames[transform.horizontalWavelet],
                            transform.levels());
    stream.details["slices"] = fmt::format("{}x{}", transform.slicesAcross, transform.slicesDown);
}

uint64_t framesToFill(const gpu::Context& context, const VideoInfo& stream) {
    const uint64_t parts =
        componentCount * divideUp(uint64_t{stream.width} * stream.height, usualSlicePixels);
    return framesForLanes(context, subgroupsInTurn, parts);
}

const Codec& codec() {
    static const Codec vc2{
        {"vc2",
         {{"profile", "hq or ld (default: hq)"},
          {"bitrate", "bits a second, as in 800M, or lossless (default: a quarter of the uncompressed rate)"},
          {"wavelet", "dd97, legall, dd137, haar0, haar1, fidelity or daub97 (default: dd97)"},
          {"wavelet-depth", "levels of the transform, 0 to 4 (default: 4)"},
          {"horizontal-depth", "further levels that split only across, 0 to 4 (default: 0)"},
          {"slice-size", "in pixels, up to 256x256 (default: 32x16)"},
          {"fields", "no, or yes to code each field as a picture (default: no)"},
          {"fragments", "no, or yes for a fragment to each row of slices (default: no)"}}},
        describe,
        makeDecoder,
        makeEncoder,
        nearestEncodable};
    return vc2;
}

}  // namespace vulcine::vc2
