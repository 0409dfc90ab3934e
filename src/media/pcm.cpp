#include "media/pcm.hpp"

#include <bit>
#include <cstring>

#include <fmt/core.h>

namespace vulcine::media {
namespace {

static_assert(std::endian::native == std::endian::little);

AVCodecID pcmCodecFor(AVSampleFormat format, int bits) {
    if (av_get_packed_sample_fmt(format) == AV_SAMPLE_FMT_S32 && bits > 0 && bits <= 24)
        return AV_CODEC_ID_PCM_S24LE;
    return av_get_pcm_codec(format, 0);
}

}  // namespace

bool isPcm(AVCodecID codec) {
    return std::string_view(avcodec_get_name(codec)).starts_with("pcm_");
}

PcmDecoder::PcmDecoder(const Reel& reel, size_t track, std::shared_ptr<Journal> journal)
    : journal_(std::move(journal)),
      file_(reel.name),
      name_(fmt::format("track {}", track + 1)),
      track_(reel.tracks[track]) {
    const Track& input = reel.tracks[track];
    inputTimeBase_ = input.timeBase;
    decoder_ = av::openDecoder(*input.parameters, input.timeBase, log_, 1);
    // Some decoders learn their format only from a packet, as they did when the file was opened.
    format_ = input.parameters->format >= 0 ? static_cast<AVSampleFormat>(input.parameters->format)
                                            : decoder_->sample_fmt;

    auto pcm = av::own(avcodec_parameters_alloc());
    pcm->codec_type = AVMEDIA_TYPE_AUDIO;
    pcm->codec_id =
        pcmCodecFor(format_, std::max(input.parameters->bits_per_raw_sample, decoder_->bits_per_raw_sample));
    pcm->format = av_get_packed_sample_fmt(format_);
    pcm->sample_rate = input.parameters->sample_rate;
    av::check(av_channel_layout_copy(&pcm->ch_layout, &input.parameters->ch_layout), "copy a channel layout");
    pcm->bits_per_coded_sample = pcm->bits_per_raw_sample = av_get_bits_per_sample(pcm->codec_id);
    pcm->block_align = pcm->ch_layout.nb_channels * pcm->bits_per_coded_sample / 8;
    if (pcm->block_align <= 0 || pcm->sample_rate <= 0) {
        throw DataError(
            fmt::format("{}: the format of {} is unknown; --no-audio leaves sound out", file_, name_));
    }
    track_.timeBase = {1, pcm->sample_rate};
    track_.parameters = std::move(pcm);
    if (track_.codec() != input.codec()) {
        journal_->note(
            fmt::format("the {} sound of {} is decoded to {}", input.codec(), name_, track_.codec()));
    }
}

std::vector<std::shared_ptr<AVPacket>> PcmDecoder::decode(const AVPacket* packet) {
    std::vector<std::shared_ptr<AVPacket>> samples;
    const auto frame = av::own(av_frame_alloc());
    int result = avcodec_send_packet(decoder_.get(), packet);
    while (result >= 0 && (result = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0) {
        const AVCodecParameters& pcm = *track_.parameters;
        if (frame->format != format_ || frame->sample_rate != pcm.sample_rate ||
            frame->ch_layout.nb_channels != pcm.ch_layout.nb_channels) {
            report("the format of the sound changes");
        } else {
            samples.push_back(interleave(*frame));
        }
    }
    if (const auto problem = log_.explain(result)) report(*problem);
    return samples;
}

std::shared_ptr<AVPacket> PcmDecoder::interleave(const AVFrame& frame) {
    const AVCodecParameters& pcm = *track_.parameters;
    const size_t channels = pcm.ch_layout.nb_channels;
    const size_t size = av_get_bytes_per_sample(format_);
    const size_t kept = pcm.bits_per_coded_sample / 8;
    const bool planar = av_sample_fmt_is_planar(format_) != 0;
    auto packet = av::makePacket(static_cast<size_t>(frame.nb_samples) * pcm.block_align);
    uint8_t* out = packet->data;
    bool lost = false;
    for (size_t i = 0; i < static_cast<size_t>(frame.nb_samples); ++i) {
        for (size_t channel = 0; channel < channels; ++channel, out += kept) {
            const uint8_t* in =
                frame.extended_data[planar ? channel : 0] + (planar ? i : i * channels + channel) * size;
            std::memcpy(out, in + size - kept, kept);
            lost |= kept < size && in[0] != 0;
        }
    }
    if (lost) report("the sound has more bits than it declares");

    // Containers round times, so counting samples is more exact. Only a real gap is followed.
    const int64_t time =
        frame.pts == AV_NOPTS_VALUE ? next_.value_or(0) : rescale(frame.pts, inputTimeBase_, track_.timeBase);
    const int64_t tolerance =
        std::max<int64_t>(pcm.sample_rate / 100, rescale(2, inputTimeBase_, track_.timeBase));
    if (!next_ || time > *next_ + tolerance) next_ = time;
    packet->pts = packet->dts = *next_;
    packet->duration = frame.nb_samples;
    packet->flags = AV_PKT_FLAG_KEY;
    *next_ += frame.nb_samples;
    return packet;
}

void PcmDecoder::report(const std::string& cause) const {
    journal_->report(Fault{file_, {}, {}, name_ + ": " + cause});
}

}  // namespace vulcine::media
