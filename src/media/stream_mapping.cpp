#include "media/stream_mapping.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

extern "C" {
#include <libavutil/display.h>
}

#include "media/frame_names.hpp"

namespace vulcine::media {
namespace {

constexpr const char* timecodeKey = "timecode";
constexpr const char* firstNumberKey = "FIRST_FRAME_NUMBER";
constexpr const char* rotationKey = "rotate";
/// Marks the video's tags where a container has room only for the file's.
constexpr std::string_view videoPrefix = "video.";

using DisplayMatrix = std::array<int32_t, 9>;

// libav numbers these as the API does.
static_assert(static_cast<int>(ColorRange::Full) == AVCOL_RANGE_JPEG);
static_assert(static_cast<int>(ChromaSiting::Bottom) == AVCHROMA_LOC_BOTTOM);

std::string take(Tags& tags, const std::string& key) {
    auto node = tags.extract(key);
    return node ? node.mapped() : "";
}

FieldOrder fieldOrderOf(AVFieldOrder order) {
    // Writers mean by TB what others mean by TT.
    if (order == AV_FIELD_TT || order == AV_FIELD_TB) return FieldOrder::TopFirst;
    if (order == AV_FIELD_BB || order == AV_FIELD_BT) return FieldOrder::BottomFirst;
    return order == AV_FIELD_PROGRESSIVE ? FieldOrder::Progressive : FieldOrder::Unknown;
}

AVFieldOrder toAv(FieldOrder order) {
    constexpr std::array orders{AV_FIELD_UNKNOWN, AV_FIELD_PROGRESSIVE, AV_FIELD_TT, AV_FIELD_BB};
    return orders.at(static_cast<size_t>(order));
}

void readTags(Reel& reel, const AVFormatContext& context, const AVStream& stream) {
    Tags tags = portableTags(stream.metadata);
    for (const auto& [key, value] : portableTags(context.metadata)) {
        if (lowerCase(key).starts_with(videoPrefix)) {
            tags[key.substr(videoPrefix.size())] = value;
        } else {
            reel.tags[key] = value;
        }
    }
    for (Tags* place : {&reel.tags, &tags}) {
        if (const auto timecode =
                Timecode::parse(place->contains(timecodeKey) ? place->at(timecodeKey) : "")) {
            reel.video.timecode = timecode;
            place->erase(timecodeKey);
        }
    }
    reel.firstNumber = parseNumber(take(tags, firstNumberKey));
    if (const double degrees = std::strtod(take(tags, rotationKey).c_str(), nullptr);
        std::isnormal(degrees)) {
        DisplayMatrix matrix{};
        av_display_rotation_set(matrix.data(), degrees);
        const auto* bytes = reinterpret_cast<const uint8_t*>(matrix.data());
        reel.sideData.try_emplace(AV_PKT_DATA_DISPLAYMATRIX, bytes, bytes + sizeof matrix);
    }
    reel.video.tags.insert(tags.begin(), tags.end());
}

Tags videoTagsOf(const Reel& reel, bool holdsRotation) {
    Tags tags(reel.video.tags.begin(), reel.video.tags.end());
    if (reel.firstNumber) tags[firstNumberKey] = std::to_string(*reel.firstNumber);
    if (const auto found = reel.sideData.find(AV_PKT_DATA_DISPLAYMATRIX);
        found != reel.sideData.end() && !holdsRotation) {
        DisplayMatrix matrix{};
        std::memcpy(matrix.data(), found->second.data(), std::min(sizeof matrix, found->second.size()));
        tags[rotationKey] = fmt::format("{:g}", std::fmod(360 - av_display_rotation_get(matrix.data()), 360));
    }
    return tags;
}

}  // namespace

Tags portableTags(const AVDictionary* dictionary) {
    Tags tags;
    for (const auto& [name, value] : av::toTags(dictionary)) {
        const std::string key = lowerCase(name);
        const std::string stem = key.substr(0, key.find('-'));
        constexpr std::array stale{"encoder",         "duration",          "bps",       "number_of_frames",
                                   "number_of_bytes", "handler_name",      "vendor_id", "major_brand",
                                   "minor_version",   "compatible_brands", "software"};
        if (std::find(stale.begin(), stale.end(), stem) != stale.end() || key.starts_with("_statistics_"))
            continue;
        if (key != "language" || value != "und") tags[name] = value;
    }
    return tags;
}

std::string codecNameOf(const AVCodecParameters& parameters) {
    if (parameters.codec_tag == apvTag) return "apv";
    if (parameters.codec_id == AV_CODEC_ID_DIRAC) return "vc2";
    const bool proResRaw = parameters.codec_tag == MKTAG('a', 'p', 'r', 'n') ||
                           parameters.codec_tag == MKTAG('a', 'p', 'r', 'h');
    return proResRaw ? "prores_raw" : avcodec_get_name(parameters.codec_id);
}

AVCodecID codecNamed(const std::string& name) {
    if (name == "vc2") return AV_CODEC_ID_DIRAC;
    const AVCodecDescriptor* descriptor = avcodec_descriptor_get_by_name(name.c_str());
    if (descriptor == nullptr) throw Error("libavcodec does not know the codec '" + name + "'");
    return descriptor->id;
}

Color colorOf(int primaries, int transfer, int matrix, AVColorRange range, AVChromaLocation siting) {
    const auto given = [](int code) { return code == 0 ? Color::unspecified : code; };
    return {given(primaries), given(transfer), matrix, static_cast<ColorRange>(range),
            static_cast<ChromaSiting>(siting)};
}

AVColorRange toAv(ColorRange range) {
    return static_cast<AVColorRange>(range);
}

void readDescription(Reel& reel, const AVFormatContext& context, const AVStream& video) {
    const AVCodecParameters& parameters = *video.codecpar;
    VideoInfo& info = reel.video;
    info.codec = codecNameOf(parameters);
    info.width = parameters.width;
    info.height = parameters.height;
    if (info.codec.starts_with("prores") && parameters.codec_tag != 0)
        info.fourcc.assign(reinterpret_cast<const char*>(&parameters.codec_tag), sizeof parameters.codec_tag);
    info.configuration.assign(parameters.extradata, parameters.extradata + parameters.extradata_size);
    info.sampleAspect = fromAv(video.sample_aspect_ratio.num != 0 ? video.sample_aspect_ratio
                                                                  : parameters.sample_aspect_ratio);
    info.fieldOrder = fieldOrderOf(parameters.field_order);
    info.color = colorOf(parameters.color_primaries, parameters.color_trc, parameters.color_space,
                         parameters.color_range, parameters.chroma_location);
    reel.sideData = av::sideDataOf(video);
    readTags(reel, context, video);
    for (const AVChapter* chapter : std::span(context.chapters, context.nb_chapters)) {
        const auto convert = [&](int64_t time) {
            return av_rescale_q(time, chapter->time_base, toAv(Chapter::timeBase));
        };
        reel.chapters.push_back({convert(chapter->start), convert(std::max(chapter->end, chapter->start)),
                                 portableTags(chapter->metadata)});
    }
}

void writeDescription(const Reel& reel, AVFormatContext& context, AVStream& video, TagPlace place,
                      bool holdsRotation) {
    const VideoInfo& info = reel.video;
    AVCodecParameters& parameters = *video.codecpar;
    parameters.codec_type = AVMEDIA_TYPE_VIDEO;
    // The muxer that only joins packets needs no codec that it knows.
    const bool bare = std::string_view(context.oformat->name) == "rawvideo";
    parameters.codec_id = bare ? AV_CODEC_ID_RAWVIDEO : codecNamed(info.codec);
    parameters.width = static_cast<int>(info.width);
    parameters.height = static_cast<int>(info.height);
    parameters.format = av_get_pix_fmt(info.layout.c_str());
    if (parameters.codec_id == AV_CODEC_ID_RAWVIDEO) {
        parameters.codec_tag = avcodec_pix_fmt_to_codec_tag(static_cast<AVPixelFormat>(parameters.format));
    }
    info.fourcc.copy(reinterpret_cast<char*>(&parameters.codec_tag), sizeof parameters.codec_tag);
    av::setExtradata(parameters, info.configuration.data(), info.configuration.size());
    video.sample_aspect_ratio = parameters.sample_aspect_ratio = toAv(info.sampleAspect);
    video.avg_frame_rate = video.r_frame_rate = toAv(info.frameRate);
    video.disposition = AV_DISPOSITION_DEFAULT;
    parameters.field_order = toAv(info.fieldOrder);
    if (parameters.codec_id == AV_CODEC_ID_PRORES) {
        // QuickTime's depth says whether there is alpha, and its ProRes files have their fields woven.
        parameters.bits_per_coded_sample = info.format.alpha ? 32 : 24;
        if (info.fieldOrder == FieldOrder::TopFirst) parameters.field_order = AV_FIELD_TB;
        if (info.fieldOrder == FieldOrder::BottomFirst) parameters.field_order = AV_FIELD_BT;
    }
    parameters.color_primaries = static_cast<AVColorPrimaries>(info.color.primaries);
    parameters.color_trc = static_cast<AVColorTransferCharacteristic>(info.color.transfer);
    parameters.color_space = static_cast<AVColorSpace>(info.color.matrix);
    parameters.color_range = toAv(info.color.range);
    parameters.chroma_location = static_cast<AVChromaLocation>(info.color.siting);
    av::setSideData(video, reel.sideData);

    av::setTags(&context.metadata, reel.tags);
    for (const auto& [key, value] : videoTagsOf(reel, holdsRotation)) {
        if (place == TagPlace::Stream) av::setTags(&video.metadata, {{key, value}});
        if (place == TagPlace::File)
            av::setTags(&context.metadata, {{std::string(videoPrefix) + key, value}});
    }
    if (info.timecode) {
        av::setTags(&context.metadata, {{timecodeKey, info.timecode->text()}});
        av::setTags(&video.metadata, {{timecodeKey, info.timecode->text()}});
    }
}

Track trackOf(const AVStream& stream) {
    auto parameters = av::copyParameters(*stream.codecpar);
    parameters->codec_tag = 0;
    Tags tags = portableTags(stream.metadata);
    if ((stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
        parameters->codec_type = AVMEDIA_TYPE_ATTACHMENT;
        av::setExtradata(*parameters, stream.attached_pic.data, stream.attached_pic.size);
        const bool png = parameters->codec_id == AV_CODEC_ID_PNG;
        tags.insert(
            {{"filename", png ? "cover.png" : "cover.jpg"}, {"mimetype", png ? "image/png" : "image/jpeg"}});
    }
    return {std::move(parameters), fromAv(stream.time_base), tags,
            stream.disposition & ~AV_DISPOSITION_ATTACHED_PIC};
}

}  // namespace vulcine::media
