#include "media/target.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "picture/sensor.hpp"
#include "vulcine/codecs.hpp"

namespace vulcine::media {
namespace {

struct Kind {
    std::string muxer;
    std::string usualCodec;
    std::vector<std::string> codecs;
    unsigned holds = 0;
};

const std::map<std::string, Kind>& kinds() {
    using namespace holds;
    constexpr unsigned container = Rate | holds::Timecode | Aspect | FileTags | Audio;
    constexpr unsigned tagged = container | Times | VideoTags | Chapters;
    constexpr unsigned colored = Fields | holds::Color;
    constexpr unsigned quickTime = tagged | colored | Rotation | Hdr | IccProfile | Subtitles;
    constexpr unsigned matroskaRotation = av::matroskaKnowsRotation ? unsigned{Rotation} : 0;
    static const std::map<std::string, Kind> table{
        {".mkv",
         {"matroska",
          "ffv1",
          {"ffv1", "prores", "vc2"},
          tagged | colored | Range | Hdr | Subtitles | Attachments | matroskaRotation}},
        {".mov", {"mov", "prores", {"prores", "ffv1", "apv", "vc2"}, quickTime}},
        {".mp4", {"mp4", "apv", {"apv"}, quickTime}},
        {".apv", {"rawvideo", "apv", {"apv"}, holds::Color | Hdr}},
        {".vc2", {"rawvideo", "vc2", {"vc2"}, Rate | Aspect | colored | Range}},
        {".drc", {"rawvideo", "vc2", {"vc2"}, Rate | Aspect | colored | Range}},
        {".avi", {"avi", "", {"ffv1"}, container}},
        {".nut", {"nut", "rawvideo", {"rawvideo", "ffv1"}, tagged | Subtitles}},
        {".y4m", {"yuv4mpegpipe", "rawvideo", {"rawvideo"}, Rate | Aspect | Fields | Range}},
        {".raw", {"rawvideo", "rawvideo", {"rawvideo"}, 0}},
        {".dpx", {"", "dpx", {"dpx"}, Rate | holds::Timecode | Aspect | colored | Range | VideoTags | Audio}},
        {".dng", {"", "dng", {"dng"}, Rate | holds::Timecode | Aspect | Audio}},
        {".tif", {"", "tiff", {"tiff"}, Aspect | Audio}},
        {".tiff", {"", "tiff", {"tiff"}, Aspect | Audio}},
        {".exr", {"", "exr", {"exr"}, Rate | holds::Timecode | Aspect | Audio}},
        {".png", {"", "png", {"png"}, Aspect | Audio}},
    };
    return table;
}

/// The layouts that might do, best first. Empty if any does.
std::vector<std::string> layoutsOf(const Target& target, const std::string& wanted) {
    const PixelFormat format = pixelFormatOf(wanted);
    if (target.fallback) {
        const std::string order = target.codec == "png" ? "be" : "le";
        return {"gray",           "ya8",          "rgb24",         "rgba",
                "gray16" + order, "ya16" + order, "rgb48" + order, "rgba64" + order};
    }
    if (target.muxer == "yuv4mpegpipe") {
        if (format.model == ColorModel::Rgb || format.isFloat()) return {"yuv444p"};
        return {defaultLayout(format)};
    }
    if (target.muxer == "nut" && target.codec == "rawvideo") return {wanted, defaultLayout(format)};
    return {};
}

std::string exrLayoutFor(const PixelFormat& format) {
    if (format.isFloat() && format.model != ColorModel::YCbCr) return defaultLayout(format);
    throw UsageError(fmt::format(".exr cannot hold {}; choose another format, as in --pix-fmt gbr{}pf32le",
                                 defaultLayout(format), format.alpha ? "a" : ""));
}

std::vector<std::string> lostProperties(const Reel& reel, const Target& target) {
    const VideoInfo& video = reel.video;
    const Color& color = video.color;
    const bool yCbCr = video.format.model == ColorModel::YCbCr;
    const bool ffv1 = target.codec == "ffv1";
    // OpenEXR and DNG are linear, and each has a place for some tags. OpenEXR's usual primaries are BT.709's.
    const bool exr = target.codec == "exr";
    const bool dng = target.codec == "dng";
    const auto isHeld = [&](const auto& tag) {
        return (exr && tag.first.starts_with("EXR_")) || (dng && tag.first.starts_with(sensorTagPrefix));
    };
    const auto hasSideData = [&](auto... types) { return (reel.sideData.contains(types) || ...); };
    std::vector<std::string> lost;
    const auto check = [&](bool present, unsigned room, const char* name) {
        if (present && !target.has(room)) lost.emplace_back(name);
    };
    check(reel.frameCount != 1, holds::Rate, "frame rate");
    check(video.timecode.has_value(), holds::Timecode, "timecode");
    check(video.sampleAspect.known() && video.sampleAspect.value() != 1, holds::Aspect, "aspect ratio");
    check(video.fieldOrder > FieldOrder::Progressive && !ffv1, holds::Fields, "field order");
    check(
        (color.primaries != Color::unspecified && !(exr && color.primaries == AVCOL_PRI_BT709)) ||
            (color.transfer != Color::unspecified && !((exr || dng) && color.transfer == AVCOL_TRC_LINEAR)) ||
            (yCbCr && color.matrix != Color::unspecified),
        holds::Color, "colour tags");
    check(color.range == (yCbCr ? ColorRange::Full : ColorRange::Limited) && target.codec != "apv" &&
              target.codec != "vc2",
          holds::Range, "colour range");
    check(color.siting > ChromaSiting::Left && video.format.chromaShiftX > 0 && target.muxer != "matroska" &&
              target.muxer != "yuv4mpegpipe",
          0, "chroma siting");
    check(!reel.tags.empty(), holds::FileTags, "file's tags");
    // A DPX header has room for its own tags only.
    const bool foreign = std::any_of(video.tags.begin(), video.tags.end(),
                                     [](auto& tag) { return !tag.first.starts_with("DPX_"); });
    check(!std::ranges::all_of(video.tags, isHeld), target.isSequence() && foreign ? 0U : holds::VideoTags,
          "video's tags");
    check(reel.firstNumber > 0 && !target.isSequence(), holds::VideoTags, "first frame's number");
    check(!reel.chapters.empty(), holds::Chapters, "chapters");
    check(hasSideData(AV_PKT_DATA_DISPLAYMATRIX),
          holds::Rotation | (target.isSequence() ? 0U : holds::VideoTags), "rotation");
    check(hasSideData(AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL), holds::Hdr,
          "HDR metadata");
    check(hasSideData(AV_PKT_DATA_STEREO3D, AV_PKT_DATA_SPHERICAL) && target.muxer != "matroska", 0,
          "stereo or spherical layout");
    check(hasSideData(AV_PKT_DATA_ICC_PROFILE), holds::IccProfile, "ICC profile");
    return lost;
}

}  // namespace

Target::Target(fs::path outputPath, const std::string& chosenCodec) : path(std::move(outputPath)) {
    const std::string name = path.filename();
    std::error_code missing;
    if (path != "-" && (name.empty() || fs::is_directory(path, missing))) {
        throw UsageError(fmt::format("{} is a folder; name the frames, as in {}", path.string(),
                                     (path / "%06d.dpx").string()));
    }
    extension = extensionOf(name);
    if (extension.empty() && isStream()) extension = ".nut";
    const auto found = kinds().find(extension);
    if (found == kinds().end()) {
        std::string known;
        for (const auto& [other, kind] : kinds()) known += " " + other;
        throw UsageError(
            fmt::format("cannot tell a format from the name {}; use one of{}", path.string(), known));
    }
    const Kind& kind = found->second;
    codec = chosenCodec.empty() ? kind.usualCodec : chosenCodec;
    if (std::find(kind.codecs.begin(), kind.codecs.end(), codec) == kind.codecs.end()) {
        throw UsageError(fmt::format("{} output takes --codec {}{}", extension,
                                     fmt::join(kind.codecs, " or "), codec.empty() ? "" : ", not " + codec));
    }
    muxer = kind.muxer;
    if (codec == "apv" && isQuickTime() && avcodec_descriptor_get_by_name("apv") == nullptr) {
        throw UsageError(
            fmt::format("writing APV in {} needs the libavformat of FFmpeg 8 or later, and this is {}; write "
                        ".apv instead",
                        extension, av_version_info()));
    }
    holds = kind.holds;
    fallback = isSequence() && !hasEncoder(codec);
    pattern = NamePattern::parse(name);
}

bool Target::isStream() const {
    std::error_code missing;
    return path == "-" || fs::is_other(path, missing);
}

std::string Target::layoutFor(const std::string& wanted) const {
    if (codec == "exr") return exrLayoutFor(pixelFormatOf(wanted));
    const auto layouts = layoutsOf(*this, wanted);
    if (layouts.empty()) return wanted;
    for (const std::string& layout : layouts) {
        const AVPixelFormat format = av_get_pix_fmt(layout.c_str());
        if (format == AV_PIX_FMT_NONE || (muxer == "nut" && avcodec_pix_fmt_to_codec_tag(format) == 0))
            continue;
        if (pixelFormatOf(layout) == pixelFormatOf(wanted)) return layout;
    }
    const char* example = muxer == "yuv4mpegpipe"       ? "yuv444p16le"
                          : pixelFormatOf(wanted).alpha ? "rgba64le"
                                                        : "rgb48le";
    throw UsageError(fmt::format("{} cannot hold {}; choose another format, as in --pix-fmt {}", extension,
                                 wanted, example));
}

void Target::noteLosses(const Reel& reel, Journal& journal) const {
    if (const auto lost = lostProperties(reel, *this); !lost.empty()) {
        journal.note(fmt::format("{} has no room for the {}", extension, fmt::join(lost, ", ")));
    }
    if (reel.video.format.model == ColorModel::Bayer && codec != "dng") {
        if (const uint32_t redPlace = Sensor::of(reel.video).redPlace; redPlace != 0) {
            journal.note(fmt::format("the mosaic is {}, and other programs will take it for RGGB",
                                     mosaicPatterns[redPlace]));
        }
    }
    if (reel.sideData.contains(AV_PKT_DATA_DISPLAYMATRIX) && !has(holds::Rotation) && has(holds::VideoTags) &&
        !isSequence()) {
        journal.note("the rotation is kept as a tag, which players may ignore");
    }
}

}  // namespace vulcine::media
