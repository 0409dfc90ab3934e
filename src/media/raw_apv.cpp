#include "media/raw_apv.hpp"

#include <algorithm>

namespace vulcine::media {
namespace {

constexpr uint32_t signature = MKBETAG('a', 'P', 'v', '1');

/// Of eight bytes: a size, and then the signature that it includes.
bool isStart(uint64_t bytes) {
    return static_cast<uint32_t>(bytes) == signature && bytes >> 32 >= sizeof signature;
}

}  // namespace

bool startsAsRawApv(AVIOContext& input) {
    const bool found = isStart(avio_rb64(&input));
    avio_seek(&input, 0, SEEK_SET);
    return found;
}

int readRawApv(AVIOContext& input, AVPacket& packet, av::ErrorLog& log) {
    const int64_t position = avio_tell(&input);
    uint64_t start = avio_rb64(&input);
    if (avio_tell(&input) == position) return AVERROR_EOF;
    if (!isStart(start)) log.add("bytes that are no access unit are skipped");
    while (!isStart(start) && avio_feof(&input) == 0) start = start << 8 | avio_r8(&input);
    if (!isStart(start)) return AVERROR_EOF;

    if (const int result = av_new_packet(&packet, sizeof signature); result < 0) return result;
    std::copy_n("aPv1", sizeof signature, packet.data);
    const int rest = static_cast<int>(std::min<uint64_t>((start >> 32) - sizeof signature, INT_MAX / 2));
    packet.flags = AV_PKT_FLAG_KEY;
    if (av_append_packet(&input, &packet, rest) != rest) packet.flags |= AV_PKT_FLAG_CORRUPT;
    return 0;
}

}  // namespace vulcine::media
