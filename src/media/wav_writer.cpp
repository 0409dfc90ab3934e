#include "media/wav_writer.hpp"

#include <cstring>

#include <fmt/core.h>

namespace vulcine::media {

WavWriter::WavWriter(File file, const Reel& reel, size_t track, std::shared_ptr<Journal> journal)
    : journal_(std::move(journal)),
      decoder_(reel, track, journal_),
      muxer_("wav", std::move(file), true, *journal_) {
    const Tags& tags = decoder_.track().tags;
    muxer_.addTrack(decoder_.track());
    av::setTags(&muxer_.context().metadata, tags);
    muxer_.start({{"rf64", "auto"}, {"write_bext", tags.contains("time_reference") ? "1" : "0"}});
    origin_ = rescale(reel.videoStart, reel.timeBase, decoder_.track().timeBase);
}

void WavWriter::write(const AVPacket* packet) {
    constexpr int64_t longestGapSeconds = 24 * 3600;
    const AVCodecParameters& pcm = *decoder_.track().parameters;
    for (const auto& samples : decoder_.decode(packet)) {
        if (written_ == 0 && samples->pts < origin_) {
            journal_->note(fmt::format("{} starts {} samples before the first frame", muxer_.output().name(),
                                       origin_ - samples->pts));
            origin_ = samples->pts;
        }
        const int64_t position = samples->pts - origin_;
        if (position - written_ > longestGapSeconds * pcm.sample_rate)
            throw DataError("the sound has a gap of over a day");
        while (written_ < position) {
            journal_->note(muxer_.output().name() + " has silence where the input has no sound");
            const auto silence =
                av::makePacket(std::min<int64_t>(position - written_, 4096) * pcm.block_align);
            std::memset(silence->data, pcm.codec_id == AV_CODEC_ID_PCM_U8 ? 128 : 0, silence->size);
            append(*silence);
        }
        append(*samples);
    }
}

void WavWriter::append(AVPacket& samples) {
    samples.pts = samples.dts = written_;
    samples.duration = samples.size / decoder_.track().parameters->block_align;
    written_ += samples.duration;
    muxer_.write(samples, 0, decoder_.track().timeBase);
}

uint64_t WavWriter::finish() {
    write(nullptr);
    return muxer_.finish();
}

}  // namespace vulcine::media
