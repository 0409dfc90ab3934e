#include "media/raw_vc2.hpp"

#include <algorithm>

#include "vulcine/codecs.hpp"
#include "vulcine/error.hpp"
#include "vulcine/vc2_stream.hpp"

namespace vulcine::media {
namespace {

constexpr int headerBytes = 1024;
constexpr size_t parseInfoBytes = 13;

std::string_view textOf(std::span<const uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::optional<VideoInfo> describeVc2(const Bytes& start) {
    try {
        return describe({.codec = "vc2"}, {start});
    } catch (const DataError&) {
        return std::nullopt;
    }
}

bool onlyEndsVc2Sequence(const AVPacket& packet) {
    return packet.size == parseInfoBytes && textOf({packet.data, parseInfoBytes}).starts_with("BBCD\x10");
}

std::optional<RawVc2Reader> RawVc2Reader::open(AVIOContext& input) {
    const bool found = avio_rb32(&input) == MKBETAG('B', 'B', 'C', 'D');
    avio_seek(&input, 0, SEEK_SET);
    if (!found) return std::nullopt;
    const Bytes start(headerBytes);
    const auto info = describeVc2(start.slice(0, std::max(avio_read(&input, start.data(), headerBytes), 0)));
    avio_seek(&input, 0, SEEK_SET);
    if (!info) return std::nullopt;
    RawVc2Reader reader;
    reader.info_ = *info;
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
