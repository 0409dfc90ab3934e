#include "media/fallback.hpp"

#include <cstring>

#include <fmt/core.h>

#include "media/stream_mapping.hpp"

namespace vulcine::media {
namespace {

bool isMono(const AVFrame& frame) {
    return frame.format == AV_PIX_FMT_MONOBLACK || frame.format == AV_PIX_FMT_MONOWHITE;
}

/// Entries are 0xAARRGGBB.
uint32_t paletteColor(const AVFrame& frame, int x, int y) {
    return reinterpret_cast<const uint32_t*>(
        frame.data[1])[frame.data[0][ptrdiff_t{y} * frame.linesize[0] + x]];
}

bool usesTransparency(const AVFrame& frame) {
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (paletteColor(frame, x, y) >> 24 != 255) return true;
        }
    }
    return false;
}

std::string layoutOf(const AVFrame& frame) {
    if (isMono(frame)) return "gray";
    if (frame.format == AV_PIX_FMT_PAL8) return usesTransparency(frame) ? "rgba" : "rgb24";
    std::string name = av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format));
    // These differ only in their range, which is a tag.
    if (name.starts_with("yuvj")) name.erase(3, 1);
    return name;
}

void expand(const AVFrame& frame, bool alpha, uint8_t* out) {
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (isMono(frame)) {
                const bool set =
                    (frame.data[0][ptrdiff_t{y} * frame.linesize[0] + x / 8] >> (7 - x % 8) & 1) != 0;
                *out++ = set == (frame.format == AV_PIX_FMT_MONOBLACK) ? 255 : 0;
                continue;
            }
            const uint32_t color = paletteColor(frame, x, y);
            for (const int shift : {16, 8, 0}) *out++ = color >> shift;
            if (alpha) *out++ = color >> 24;
        }
    }
}

FieldOrder fieldOrderOf(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool topFirst = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool interlaced = frame.interlaced_frame != 0;
    const bool topFirst = frame.top_field_first != 0;
#endif
    return !interlaced ? FieldOrder::Progressive : topFirst ? FieldOrder::TopFirst : FieldOrder::BottomFirst;
}

}  // namespace

FallbackDecoder::FallbackDecoder(const AVCodecParameters& parameters, Rational timeBase, int threads)
    : context_(av::openDecoder(parameters, timeBase, log, threads)) {}

std::vector<av::Owned<AVFrame>> FallbackDecoder::decode(const AVPacket* packet) {
    constexpr int mostErrors = 64;
    std::vector<av::Owned<AVFrame>> frames;
    const auto keep = [&](int result) {
        if (const auto problem = log.explain(result)) log.add(*problem);
        return result;
    };
    keep(avcodec_send_packet(context_.get(), packet));
    // Frames on other threads may still be good after one has failed.
    for (int errors = 0; errors < mostErrors;) {
        auto frame = av::own(av_frame_alloc());
        const int result = keep(avcodec_receive_frame(context_.get(), frame.get()));
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) break;
        if (result < 0) {
            ++errors;
        } else {
            frames.push_back(std::move(frame));
        }
    }
    return frames;
}

av::Owned<AVFrame> decodePicture(const std::string& codec, const Bytes& file) {
    const auto parameters = av::own(avcodec_parameters_alloc());
    parameters->codec_type = AVMEDIA_TYPE_VIDEO;
    parameters->codec_id = codecNamed(codec);
    FallbackDecoder decoder(*parameters, {1, 1}, 1);
    const auto packet = av::makePacket(file.size());
    std::memcpy(packet->data, file.data(), packet->size);
    auto frames = decoder.decode(packet.get());
    if (frames.empty()) frames = decoder.decode(nullptr);
    if (const auto problem = decoder.log.take()) throw DataError(*problem);
    if (frames.empty()) throw DataError("the file holds no picture");
    return std::move(frames.front());
}

void describeDecoded(Reel& reel, const AVFrame& first, Journal& journal) {
    VideoInfo& video = reel.video;
    checkPictureSize(first.width, first.height);
    video.layout = layoutOf(first);
    if (!isLayout(video.layout)) throw DataError("the pixel format '" + video.layout + "' is not supported");
    if (isMono(first) || first.format == AV_PIX_FMT_PAL8) {
        journal.note(fmt::format("{} pictures are expanded to {}",
                                 av_get_pix_fmt_name(static_cast<AVPixelFormat>(first.format)),
                                 video.layout));
    }
    video.codec = "rawvideo";
    video.configuration.clear();
    video.width = first.width;
    video.height = first.height;
    video.format = pixelFormatOf(video.layout);
    // The decoder started from the container's tags.
    video.color = colorOf(first.color_primaries, first.color_trc, first.colorspace, first.color_range,
                          first.chroma_location);
    if (!video.sampleAspect.known()) video.sampleAspect = fromAv(first.sample_aspect_ratio);
    if (video.fieldOrder == FieldOrder::Unknown) video.fieldOrder = fieldOrderOf(first);
    for (const auto& [from, to] :
         {std::pair{AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA},
          {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL},
          {AV_FRAME_DATA_DISPLAYMATRIX, AV_PKT_DATA_DISPLAYMATRIX},
          {AV_FRAME_DATA_ICC_PROFILE, AV_PKT_DATA_ICC_PROFILE}}) {
        if (const AVFrameSideData* side = av_frame_get_side_data(&first, from)) {
            reel.sideData.try_emplace(to, side->data, side->data + side->size);
        }
    }
}

void checkSameLayout(uint32_t width, uint32_t height, const std::string& layout, const VideoInfo& video) {
    if (width == video.width && height == video.height && layout == video.layout) return;
    throw DataError(fmt::format("the picture is {}x{} {} in a reel of {}x{} {}", width, height, layout,
                                video.width, video.height, video.layout));
}

const char* libraryFor(const std::string& codec) {
    return codec == "exr" ? "OpenEXR" : "libavcodec";
}

Bytes pixelsOf(const AVFrame& frame, const VideoInfo& video, const Allocator& allocate) {
    const bool palette = frame.format == AV_PIX_FMT_PAL8;
    const std::string layout = palette && video.layout == "rgba" ? video.layout : layoutOf(frame);
    checkSameLayout(frame.width, frame.height, layout, video);
    Bytes pixels = allocate(layoutSize(layout, video.width, video.height));
    if (palette || isMono(frame)) {
        expand(frame, video.format.alpha, pixels.data());
    } else {
        av::check(av_image_copy_to_buffer(pixels.data(), static_cast<int>(pixels.size()), frame.data,
                                          frame.linesize, static_cast<AVPixelFormat>(frame.format),
                                          frame.width, frame.height, 1),
                  "copy a picture");
    }
    return pixels;
}

Bytes encodePicture(const std::string& codec, const VideoInfo& video, const Bytes& pixels) {
    const std::string action = "encode " + codec;
    const auto context = av::own(avcodec_alloc_context3(avcodec_find_encoder(codecNamed(codec))));
    const auto frame = av::own(av_frame_alloc());
    context->width = static_cast<int>(video.width);
    context->height = static_cast<int>(video.height);
    context->pix_fmt = av_get_pix_fmt(video.layout.c_str());
    frame->sample_aspect_ratio = context->sample_aspect_ratio =
        video.sampleAspect.known() ? toAv(video.sampleAspect) : AVRational{1, 1};
    context->time_base = toAv(inverse(video.frameRate));
    av::check(avcodec_open2(context.get(), nullptr, nullptr), action);
    pointAt(*frame, pixels, context->pix_fmt, context->width, context->height);
    av::check(avcodec_send_frame(context.get(), frame.get()), action);
    av::check(avcodec_send_frame(context.get(), nullptr), action);
    auto packet = av::own(av_packet_alloc());
    av::check(avcodec_receive_packet(context.get(), packet.get()), action);
    return bytesOf(std::move(packet));
}

void pointAt(AVFrame& frame, const Bytes& pixels, AVPixelFormat format, int width, int height) {
    frame.format = format;
    frame.width = width;
    frame.height = height;
    av::check(av_image_fill_arrays(frame.data, frame.linesize, pixels.data(), format, width, height, 1),
              "lay out a picture");
}

Bytes bytesOf(std::shared_ptr<AVPacket> packet) {
    const std::span bytes(packet->data, packet->size);
    return {bytes, std::move(packet)};
}

}  // namespace vulcine::media
