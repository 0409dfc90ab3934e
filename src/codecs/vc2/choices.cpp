#include "codecs/vc2/choices.hpp"

#include <charconv>

#include <fmt/format.h>

#include "codecs/vc2/data_units.hpp"
#include "picture/color.hpp"
#include "util/math.hpp"

namespace vulcine::vc2 {
namespace {

constexpr uint32_t largestSliceSide = 256;
constexpr uint64_t defaultCompression = 4;
constexpr Rational fallbackFrameRate{25, 1};

std::string settingOf(const Settings& settings, const std::string& name, const std::string& fallback) {
    const auto setting = settings.find(name);
    return setting != settings.end() ? setting->second : fallback;
}

/// Returns the number that starts a text, or else 0, and what follows it.
template <class Number>
std::pair<Number, std::string_view> leadingNumber(std::string_view text) {
    Number value = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
    return {value, text.substr(end - text.data())};
}

uint64_t frameBytesAt(const std::string& bitrate, Rational frameRate) {
    const auto bits = static_cast<double>(parseBitrate(bitrate));
    if (!frameRate.known()) throw UsageError("a bitrate needs the stream's frame rate");
    const double bytes = bits * frameRate.den / (8.0 * frameRate.num);
    if (bytes > largestPacket)
        throw UsageError(fmt::format("a bitrate of {} makes frames of over 2 GB", bitrate));
    return static_cast<uint64_t>(bytes);
}

uint64_t defaultFrameBytes(const VideoInfo& stream) {
    uint64_t samples = 0;
    for (uint32_t plane = 0; plane < componentCount; ++plane)
        samples += uint64_t{stream.format.planeWidth(plane, stream.width)} *
                   stream.format.planeHeight(plane, stream.height);
    return samples * stream.format.depth / 8 / defaultCompression;
}

SequenceHeader sequenceFor(const VideoInfo& stream, const Settings& settings) {
    const PixelFormat& format = stream.format;
    if (format != codec().nearestEncodable(format, settings).format) {
        throw UsageError(fmt::format(
            "VC-2 takes RGB, or YCbCr 4:4:4, 4:2:2 or 4:2:0, of 8 to 16 bits and with no alpha, not {}",
            defaultLayout(format)));
    }
    SequenceHeader sequence{
        .width = stream.width,
        .height = stream.height,
        .chromaFormat = format.chromaShiftX + format.chromaShiftY,
        .interlaced = stream.fieldOrder > FieldOrder::Progressive,
        .topFirst = stream.fieldOrder != FieldOrder::BottomFirst,
        .frameRate = stream.frameRate.known() ? stream.frameRate : fallbackFrameRate,
        .sampleAspect = stream.sampleAspect.known() ? stream.sampleAspect : Rational{1, 1},
        .lumaDepth = format.depth,
        .chromaDepth = format.depth,
        .color = stream.color};
    sequence.lowDelay = chooseSetting(settings, "profile", {"hq", "ld"}) == 1;
    sequence.fields = chooseSetting(settings, "fields", {"no", "yes"}) == 1;
    sequence.color.range = rangeOf(stream);
    // It is the matrix that says whether the components are RGB.
    if (format.model == ColorModel::Rgb) sequence.color.matrix = 0;
    // VC-2 cannot leave it unsaid, so it says what a reader of the source would have assumed.
    if (format.model == ColorModel::YCbCr && !hasMatrixTag(stream.color))
        sequence.color.matrix = lumaWeightsOf(stream).code;
    if (!sequence.dividesEvenly()) {
        throw UsageError(fmt::format("VC-2 cannot hold {}x{} {}: its chroma and fields must divide it evenly",
                                     stream.width, stream.height, defaultLayout(format)));
    }
    return sequence;
}

void chooseSlices(Transform& transform, const SequenceHeader& sequence, const std::string& size) {
    const auto [width, rest] = leadingNumber<uint32_t>(size);
    const auto [height, excess] = leadingNumber<uint32_t>(rest.starts_with('x') ? rest.substr(1) : "");
    if (!excess.empty() || std::min(width, height) == 0 || std::max(width, height) > largestSliceSide)
        throw UsageError(
            fmt::format("slice-size must be as in 32x16, up to {0}x{0}, not '{1}'", largestSliceSide, size));
    transform.slicesAcross = divideUp(sequence.width, width);
    transform.slicesDown = divideUp(sequence.height / sequence.picturesInFrame(), height);
    if (transform.sliceCount() > mostSlices)
        throw UsageError(fmt::format("slices of {} are too many for the picture", size));
}

/// On x86 FFmpeg writes a slice's rows in fours unless they are under 3 long, and so the last slice of a row
/// can spoil another subband.
bool misleadsFfmpeg(const Transform& transform, const SequenceHeader& sequence) {
    for (const uint32_t plane : {0, 1}) {
        const uint32_t padded =
            roundUp(sequence.format().planeWidth(plane, sequence.width), 1U << transform.levels());
        for (uint32_t level = 1; level <= transform.levels(); ++level) {
            const uint32_t last = divideUp(padded >> level, transform.slicesAcross);
            if (last > 2 && last % 4 != 0) return true;
        }
    }
    return false;
}

Transform transformFor(const SequenceHeader& sequence, const Settings& settings) {
    Transform transform{sequence.lowDelay};
    transform.verticalWavelet =
        chooseSetting(settings, "wavelet", {waveletNames.begin(), waveletNames.end()});
    transform.horizontalWavelet = transform.verticalWavelet;
    transform.depth = 4 - chooseSetting(settings, "wavelet-depth", {"4", "3", "2", "1", "0"});
    transform.horizontalDepth = chooseSetting(settings, "horizontal-depth", {"0", "1", "2", "3", "4"});
    const auto matrix = defaultMatrix(transform);
    if (!matrix) throw UsageError("wavelet-depth and horizontal-depth may come to 5 at most");
    transform.matrix = *matrix;
    chooseSlices(transform, sequence, settingOf(settings, "slice-size", "32x16"));
    while (!settings.contains("slice-size") && misleadsFfmpeg(transform, sequence)) ++transform.slicesAcross;
    return transform;
}

}  // namespace

Choices choose(const VideoInfo& stream, const Settings& settings) {
    Choices choices{sequenceFor(stream, settings)};
    choices.transform = transformFor(choices.sequence, settings);
    choices.fragments = chooseSetting(settings, "fragments", {"no", "yes"}) == 1;
    // 11.2.2: it must be the least that has the features.
    const uint32_t version = choices.fragments || choices.transform.horizontalDepth != 0 ? 3
                             : choices.sequence.lowDelay                                 ? 1
                                                                                         : 2;
    choices.sequence.version = std::max(version, versionFor(choices.sequence.color));

    const std::string bitrate = settingOf(settings, "bitrate", "");
    choices.lossless = bitrate == "lossless";
    choices.rateIsDefault = !settings.contains("bitrate");
    if (!choices.lossless)
        choices.frameBytes =
            choices.rateIsDefault ? defaultFrameBytes(stream) : frameBytesAt(bitrate, stream.frameRate);
    return choices;
}

}  // namespace vulcine::vc2
