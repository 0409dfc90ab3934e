#include "media/raw_apv.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::media {
namespace {

constexpr uint32_t signature = MKBETAG('a', 'P', 'v', '1');
constexpr int sizeBytes = 4;

/// Of eight bytes: a size, and then the signature that it includes.
bool isStart(uint64_t bytes) {
    return static_cast<uint32_t>(bytes) == signature;
}

uint64_t bytesAt(AVIOContext& input, int64_t position) {
    avio_seek(&input, position, SEEK_SET);
    return avio_rb64(&input);
}

int64_t endOf(int64_t position, uint64_t start) {
    return position + sizeBytes + static_cast<int64_t>(start >> 32);
}

/// Whether the file ends here or an access unit starts, of which the signature may be damaged.
bool isBoundary(AVIOContext& input, int64_t position) {
    for (int unit = 0; unit < 2 && position < avio_size(&input); ++unit) {
        const uint64_t start = bytesAt(input, position);
        if (isStart(start)) return true;
        position = endOf(position, start);
    }
    return position == avio_size(&input);
}

/// Whether the sizes of the units inside the access unit at `position` bear out its own, as far as they
/// have not been wiped.
bool isConsistent(AVIOContext& input, int64_t position) {
    const uint64_t start = bytesAt(input, position);
    if (!isStart(start)) return false;
    const int64_t end = endOf(position, start);
    int64_t unit = position + 2 * sizeBytes;
    while (unit < end) {
        const int64_t next = endOf(unit, bytesAt(input, unit));
        if (next == unit + sizeBytes) return true;
        unit = next;
    }
    return unit == end;
}

/// Where the access unit at `position` ends: at the next signature, if its size leads nowhere. If it is the
/// next one's header that is lost, the size stands, and what follows makes a damaged packet of its own.
int64_t findEnd(AVIOContext& input, int64_t position, av::ErrorLog& log) {
    const int64_t stated = endOf(position, bytesAt(input, position));
    if (isBoundary(input, stated)) return stated;
    uint64_t bytes = bytesAt(input, position + 2 * sizeBytes);
    while (!isStart(bytes) && avio_feof(&input) == 0) bytes = bytes << 8 | avio_r8(&input);
    if (!isStart(bytes) && stated > avio_size(&input)) return stated;
    const int64_t next = isStart(bytes) ? avio_tell(&input) - 2 * sizeBytes : avio_size(&input);
    if (stated <= next && isConsistent(input, position)) return stated;
    log.add("the size of an access unit is wrong");
    return next;
}

/// A pipe cannot be searched for the next frame, so it ends where one fails to start.
int readFromPipe(AVIOContext& input, AVPacket& packet, int64_t size, av::ErrorLog& log) {
    const bool cut = av_get_packet(&input, &packet, sizeBytes) < sizeBytes;
    if (cut || size <= sizeBytes || AV_RB32(packet.data) != signature) {
        log.add(cut ? "the file is cut short"
                    : "no access unit starts here, and a pipe cannot be searched for the next");
        return AVERROR_EOF;
    }
    const int result =
        av_append_packet(&input, &packet, static_cast<int>(std::min<int64_t>(size - sizeBytes, INT_MAX / 2)));
    packet.flags |= AV_PKT_FLAG_KEY | (packet.size < size ? AV_PKT_FLAG_CORRUPT : 0);
    return result == AVERROR_EOF ? 0 : result;
}

}  // namespace

bool startsAsRawApv(AVIOContext& input) {
    const bool found = isStart(avio_rb64(&input));
    avio_seek(&input, 0, SEEK_SET);
    return found;
}

int readRawApv(AVIOContext& input, AVPacket& packet, av::ErrorLog& log) {
    const int64_t position = avio_tell(&input);
    int64_t size = avio_rb32(&input);
    if (avio_tell(&input) == position) return AVERROR_EOF;
    if ((input.seekable & AVIO_SEEKABLE_NORMAL) == 0) return readFromPipe(input, packet, size, log);
    size = findEnd(input, position, log) - position - sizeBytes;
    avio_seek(&input, position + sizeBytes, SEEK_SET);
    const int result =
        av_get_packet(&input, &packet, static_cast<int>(std::clamp<int64_t>(size, 1, INT_MAX / 2)));
    if (result == AVERROR_EOF) log.add("the file is cut short");
    packet.flags |= AV_PKT_FLAG_KEY | (result < size ? AV_PKT_FLAG_CORRUPT : 0);
    return result;
}

}  // namespace vulcine::media
