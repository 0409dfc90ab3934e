#include "jobs/encoding.hpp"

#include <fmt/core.h>

#include "picture/color.hpp"
#include "picture/sensor.hpp"

namespace vulcine::jobs {
namespace {

/// Each waits for its frame, which may be queued behind a codec's batch.
constexpr unsigned reshapingThreads = 8;

/// A mosaic loses its margins when it is demosaiced.
PictureSize unscaledSize(const VideoInfo& source, const PixelFormat& format) {
    const bool demosaiced = source.format.model == ColorModel::Bayer && format.model != ColorModel::Bayer;
    const Sensor::Crop crop = demosaiced ? Sensor::of(source).crop : Sensor::Crop{};
    return {source.width - crop.left - crop.right, source.height - crop.top - crop.bottom};
}

Shape shapeOf(const VideoInfo& source, const Coding& coding) {
    const auto [width, height] = coding.size.value_or(unscaledSize(source, pixelFormatOf(coding.layout)));
    return {width, height, pixelFormatOf(coding.layout), coding.range};
}

bool makesNewSamples(const VideoInfo& source, const Coding& coding) {
    const Shape shape = shapeOf(source, coding);
    return shape.width != source.width || shape.height != source.height ||
           (shape.range != ColorRange::Unknown && shape.range != rangeOf(source));
}

/// An encoder may take shallower samples than it codes. The depth that it asks of floats is its own.
/// 0 for one that keeps any depth.
uint32_t codedDepth(const Coding& coding, PixelFormat format) {
    format.depth = 32;
    format.half = false;
    const PixelFormat nearest = nearestEncodable(coding.codec, format, coding.settings).format;
    return nearest.isFloat() ? 0 : nearest.depth;
}

/// As many as keep the threads busy, within a quarter of the memory.
uint64_t framesAtOnce(const Reshaper& reshaper, uint64_t memory) {
    if (!reshaper.changesFrames()) return 0;
    const uint64_t frames = std::min<uint64_t>(memory / 4 / reshaper.bytesPerFrame(), 2 * reshapingThreads);
    return frames >= 2 ? frames : 0;
}

const char* nameOf(ColorRange range) {
    return range == ColorRange::Full ? "full" : "limited";
}

void noteChanges(const VideoInfo& source, const VideoInfo& result, media::Journal& journal) {
    const auto [width, height] = unscaledSize(source, result.format);
    if (width != source.width || height != source.height) {
        journal.note(fmt::format("the pictures are cropped to {}x{}, as the camera asks", width, height));
    }
    if (result.width != width || result.height != height) {
        const Rational aspect = result.sampleAspect;
        journal.note(fmt::format(
            "the pictures are scaled from {}x{} to {}x{}{}", width, height, result.width, result.height,
            aspect == source.sampleAspect
                ? ""
                : fmt::format(", and a sample aspect of {}:{} keeps their shape", aspect.num, aspect.den)));
    }
    if (result.format != source.format) {
        journal.note(
            fmt::format("the pictures are converted from {} to {}{}", source.layout, result.layout,
                        source.format.alpha && !result.format.alpha ? ", which drops their alpha" : ""));
    }
    if (result.format.model == source.format.model && result.format.isFloat() == source.format.isFloat() &&
        rangeOf(result) != rangeOf(source)) {
        journal.note(fmt::format("the pictures are converted from {} to {} range", nameOf(rangeOf(source)),
                                 nameOf(rangeOf(result))));
    }
}

/// Describes the reshaped frames to the encoder, and notes how they differ from the source's.
VideoInfo streamToEncode(const VideoInfo& source, VideoInfo result, const Coding& coding,
                         media::Journal& journal) {
    result.codec = coding.codec;
    result.layout = coding.layout;
    noteChanges(source, result, journal);
    if ((result.width != source.width || result.height != source.height) &&
        result.tags.erase("EXR_WINDOWS") != 0) {
        journal.note("only the data window is scaled, and it becomes the display window");
    }
    return result;
}

}  // namespace

Coding rawCoding(const VideoInfo& source, const Wishes& wishes) {
    Coding coding{.codec = "rawvideo", .layout = wishes.layout, .size = wishes.size};
    if (coding.layout.empty()) {
        const bool scalesMosaic = wishes.size && source.format.model == ColorModel::Bayer;
        coding.layout = scalesMosaic ? defaultLayout({ColorModel::Rgb, source.format.depth}) : source.layout;
    }
    // The yuvj formats are the yuv ones at full range.
    if (coding.layout.starts_with("yuvj")) coding.range = ColorRange::Full;
    return coding;
}

Coding codingFor(const media::Target& target, const std::map<std::string, std::string>& settings,
                 const VideoInfo& source, const Wishes& wishes) {
    Coding coding = rawCoding(source, wishes);
    coding.codec = target.encoder();
    coding.settings = settings;
    const PixelFormat wanted = pixelFormatOf(coding.layout);
    const Encodable nearest = nearestEncodable(coding.codec, wanted, settings);
    // A range that the chosen layout names is for the encoder to refuse.
    if (nearest.range != ColorRange::Unknown && !wishes.layout.starts_with("yuvj"))
        coding.range = nearest.range;
    if (wishes.layout.empty()) {
        PixelFormat format = nearest.format;
        if (makesNewSamples(source, coding))
            format.depth = std::max(format.depth, codedDepth(coding, format));
        if (format != wanted || nearest.range != ColorRange::Unknown) coding.layout = defaultLayout(format);
    }
    coding.layout = target.layoutFor(coding.layout);
    return coding;
}

Encoding::Encoding(const Device& device, const VideoInfo& source, const Coding& coding, uint64_t memory,
                   media::Journal& journal)
    : journal_(journal),
      reshaper_(device, source, shapeOf(source, coding)),
      framesAtOnce_(framesAtOnce(reshaper_, memory)),
      encoder_(device, streamToEncode(source, reshaper_.info(), coding, journal),
               {coding.settings, memory - framesAtOnce_ * reshaper_.bytesPerFrame()}),
      reshaping_(std::min<uint64_t>(framesAtOnce_, reshapingThreads),
                 framesAtOnce_ * reshaper_.bytesPerFrame()) {
    if (info().details.contains("caution")) journal.note(info().details.at("caution"));
}

void Encoding::send(Frame frame, const OnPacket& onPacket) {
    if (framesAtOnce_ == 0) return encode(reshaper_.reshape(std::move(frame)), onPacket);
    reshaping_.push(reshaper_.bytesPerFrame(), [this, frame = std::move(frame)]() mutable {
        return reshaper_.reshape(std::move(frame));
    });
    while (reshaping_.due()) encode(reshaping_.pop(), onPacket);
}

void Encoding::flush(const OnPacket& onPacket) {
    while (!reshaping_.empty()) encode(reshaping_.pop(), onPacket);
    encoder_.flush();
    while (const auto packet = encoder_.receive()) onPacket(*packet);
}

void Encoding::encode(const Frame& frame, const OnPacket& onPacket) {
    const size_t t35Tags = frame.tags.count(t35Tag);
    if (t35Tags != 0 && info().codec != "apv")
        journal_.note("only APV has room for the frames' T.35 metadata, such as HDR10+");
    if (frame.tags.size() > t35Tags && info().codec != "dng") {
        journal_.note(
            "the camera's metadata changes within the clip, and only the first frame's is kept; "
            ".dng keeps that of each");
    }
    encoder_.send(frame);
    if (const auto packet = encoder_.receive()) onPacket(*packet);
}

}  // namespace vulcine::jobs
