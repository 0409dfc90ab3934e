#include "media/raw_vc2.hpp"

#include <algorithm>

#include "vulcine/codecs.hpp"
#include "vulcine/error.hpp"
#include "vulcine/vc2_stream.hpp"

namespace vulcine::media {
namespace {

constexpr int headerBytes = 1024;
constexpr size_t parseInfoBytes = 13;
constexpr std::string_view prefix = "BBCD";
constexpr std::string_view headerStart{"BBCD\0", 5};

/// How far into a file a sound sequence header is looked for.
constexpr int64_t mostSearchedBytes = 64 << 20;

std::string_view textOf(std::span<const uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Whether the first picture is in Dirac's core syntax, which VC-2 lacks.
bool hasCorePicture(std::string_view text) {
    for (size_t at = text.find(prefix); at < text.size() && at + parseInfoBytes <= text.size();
         at = text.find(prefix, at + 1)) {
        const auto code = static_cast<uint8_t>(text[at + prefix.size()]);
        if ((code & 0x08) != 0) return (code & 0x80) == 0;
    }
    return false;
}

/// From the first sequence header alone, so that what is wrong with a picture is left to the decoder. Throws
/// UnsupportedData for what only libavcodec may decode.
std::optional<VideoInfo> describeHeader(const Bytes& bytes) {
    const size_t start = textOf(bytes).find(headerStart);
    if (start == std::string_view::npos) return std::nullopt;
    const std::string_view text = textOf(bytes).substr(start, headerBytes);
    if (hasCorePicture(text)) throw UnsupportedData("it is Dirac");
    try {
        return describe({.codec = "vc2"},
                        {bytes.slice(start, std::min(text.find(prefix, parseInfoBytes), text.size()))});
    } catch (const UnsupportedData&) {
        throw;
    } catch (const DataError&) {
        return std::nullopt;
    }
}

Bytes peek(AVIOContext& input, int size) {
    const Bytes bytes(size);
    const int count = avio_read(&input, bytes.data(), size);
    avio_seek(&input, 0, SEEK_SET);
    return bytes.slice(0, std::max(count, 0));
}

/// From the first sound one of the sequence headers.
std::optional<VideoInfo> searchHeaders(const Bytes& bytes) {
    const std::string_view text = textOf(bytes);
    for (size_t at = text.find(headerStart); at < text.size(); at = text.find(headerStart, at + 1)) {
        const Bytes rest = bytes.slice(at, bytes.size() - at);
        if (isBeyondVc2(rest)) continue;
        if (auto info = describeHeader(rest)) return info;
    }
    return std::nullopt;
}

}  // namespace

bool isBeyondVc2(const Bytes& start) {
    try {
        describeHeader(start);
        return false;
    } catch (const UnsupportedData&) {
        return true;
    }
}

bool startsSoundVc2(const Bytes& start) {
    return searchHeaders(start).has_value();
}

bool onlyEndsVc2Sequence(const AVPacket& packet) {
    return packet.size == parseInfoBytes && textOf({packet.data, parseInfoBytes}).starts_with("BBCD\x10");
}

std::optional<RawVc2Reader> RawVc2Reader::open(AVIOContext& input, bool named) {
    const bool prefixed = textOf(peek(input, prefix.size())) == prefix;
    if (!prefixed && !named) return std::nullopt;
    const Bytes start = peek(input, headerBytes);
    std::optional<VideoInfo> info = searchHeaders(start);
    // libavcodec would drop a first frame whose header is damaged, and say nothing.
    if (!info && (input.seekable & AVIO_SEEKABLE_NORMAL) != 0)
        info = searchHeaders(peek(input, static_cast<int>(std::min(avio_size(&input), mostSearchedBytes))));
    if (!info && (!prefixed || isBeyondVc2(start))) return std::nullopt;
    RawVc2Reader reader;
    reader.info_ = info.value_or(VideoInfo());
    return reader;
}

void RawVc2Reader::describe(AVStream& video) const {
    video.codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    video.codecpar->codec_id = AV_CODEC_ID_DIRAC;
    video.avg_frame_rate = video.r_frame_rate =
        toAv(info_.frameRate.known() ? info_.frameRate : Rational{25, 1});
    video.time_base = av_inv_q(video.r_frame_rate);
}

int RawVc2Reader::read(AVIOContext& input, AVPacket& packet) {
    if (const int result = av_new_packet(&packet, static_cast<int>(readAhead_.size())); result < 0)
        return result;
    std::ranges::copy(readAhead_, packet.data);
    std::optional<size_t> size;
    // Frames tend to be of one size.
    for (int more = std::max(lastSize_ - packet.size, 0) + headerBytes; !size;
         more = packet.size / 2 + headerBytes) {
        const int result = av_append_packet(&input, &packet, more);
        if (result < 0 && (result != AVERROR_EOF || packet.size == 0)) return result;
        size =
            vc2FrameSize({packet.data, static_cast<size_t>(packet.size)}, info_.configuration, result < more);
    }
    readAhead_.assign(packet.data + *size, packet.data + packet.size);
    lastSize_ = static_cast<int>(*size);
    av_shrink_packet(&packet, lastSize_);
    packet.flags = AV_PKT_FLAG_KEY;
    packet.pts = packet.dts = frames_++;
    packet.duration = 1;
    return 0;
}

}  // namespace vulcine::media
