#include "media/frame_index.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace vulcine::media {

std::optional<int64_t> estimateFrameCount(const Demuxer& demuxer, Rational frameRate) {
    const AVStream& video = *demuxer.firstVideo();
    int64_t duration = demuxer.context().duration;
    if (video.duration > 0) {
        duration = rescale(video.duration, fromAv(video.time_base), microsecond);
    } else if (const AVDictionaryEntry* tag = av_dict_get(video.metadata, "DURATION", nullptr, 0)) {
        av_parse_time(&duration, tag->value, 1);
    }
    if (duration <= 0 || !demuxer.seekable()) return std::nullopt;
    return rescale(duration, microsecond, inverse(frameRate));
}

std::optional<int64_t> indexedTimeOf(const fs::path& path, int64_t frame, const FrameClock& clock) {
    // Some formats load their index on the first seek, which would cost the job's demuxer its place.
    const Demuxer scout(path, {std::make_shared<Journal>()});
    AVStream* video = scout.firstVideo();
    if (video == nullptr || av_seek_frame(&scout.context(), video->index, 0, 0) < 0 ||
        frame >= avformat_index_get_entries_count(video)) {
        return std::nullopt;
    }
    for (int i = 0; i <= frame; ++i) {
        if (clock.periodsTo(avformat_index_get_entry(video, i)->timestamp) != i) return std::nullopt;
    }
    return avformat_index_get_entry(video, static_cast<int>(frame))->timestamp;
}

}  // namespace vulcine::media
