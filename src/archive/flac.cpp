#include "archive/flac.hpp"

#include <algorithm>

#include "archive/ebml.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::archive {
namespace {

namespace av = media::av;

constexpr uint32_t shortestBlock = 16;

/// Older encoders mishandle a last block of a few samples, so the size avoids one.
int blockSizeFor(uint64_t samples) {
    uint32_t size = 4096;
    while (samples % size != 0 && samples % size < shortestBlock) --size;
    return static_cast<int>(size);
}

}  // namespace

bool FlacEncoder::suits(const Wav& wav) {
    constexpr uint32_t highestRate = 655350;
    return !wav.isFloat && (wav.sampleBytes == 2 || wav.sampleBytes == 3) && wav.channels <= 8 &&
           wav.sampleRate <= (wav.sampleRate % 10 == 0 ? highestRate : UINT16_MAX) &&
           wav.samples.size / wav.blockBytes() >= shortestBlock;
}

FlacEncoder::FlacEncoder(const Wav& wav) : wav_(wav) {
    const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_FLAC);
    context_ = av::own(avcodec_alloc_context3(codec));
    context_->opaque = &log_;
    context_->sample_fmt = wav.sampleBytes == 2 ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_S32;
    context_->bits_per_raw_sample = static_cast<int>(8 * wav.sampleBytes);
    context_->sample_rate = static_cast<int>(wav.sampleRate);
    context_->time_base = {1, context_->sample_rate};
    context_->frame_size = blockSizeFor(wav.samples.size / wav.blockBytes());
    av_channel_layout_default(&context_->ch_layout, static_cast<int>(wav.channels));
    av::check(avcodec_open2(context_.get(), codec, nullptr), "start the FLAC encoder");
}

Data FlacEncoder::configuration() const {
    constexpr uint8_t lastBlockIsStreamInfo = 0x80;
    const View streamInfo(context_->extradata, context_->extradata_size);
    return ebml::Writer()
        .raw(viewOf("fLaC"))
        .bigEndian(lastBlockIsStreamInfo, 1)
        .bigEndian(streamInfo.size(), 3)
        .raw(streamInfo)
        .bytes();
}

Bytes FlacEncoder::encode(View samples) {
    const auto frame = av::own(av_frame_alloc());
    frame->format = context_->sample_fmt;
    frame->nb_samples = static_cast<int>(samples.size() / wav_.blockBytes());
    frame->pts = std::exchange(time_, time_ + frame->nb_samples);
    av::check(av_channel_layout_copy(&frame->ch_layout, &context_->ch_layout), "copy a channel layout");
    av::check(av_frame_get_buffer(frame.get(), 0), "allocate sound");
    uint8_t* out = frame->data[0];
    for (size_t i = 0; i < samples.size(); ++i) {
        if (wav_.sampleBytes == 3 && i % 3 == 0) *out++ = 0;
        *out++ = samples[i];
    }
    const std::shared_ptr<AVPacket> packet = av::own(av_packet_alloc());
    av::check(avcodec_send_frame(context_.get(), frame.get()), "encode FLAC");
    av::check(avcodec_receive_packet(context_.get(), packet.get()), "encode FLAC");
    return {{packet->data, static_cast<size_t>(packet->size)}, packet};
}

FlacDecoder::FlacDecoder(View configuration, SampleStorage storage) : storage_(storage) {
    const auto parameters = av::own(avcodec_parameters_alloc());
    parameters->codec_type = AVMEDIA_TYPE_AUDIO;
    parameters->codec_id = AV_CODEC_ID_FLAC;
    av::setExtradata(*parameters, configuration.data(), configuration.size());
    context_ = av::openDecoder(*parameters, {1, 1}, log_, 1);
    context_->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;

    // RFC 9639, 8.2: STREAMINFO follows the signature and its own header.
    constexpr size_t blockSizeAt = 10;
    constexpr size_t channelsAt = 20;
    if (configuration.size() <= channelsAt) return;
    const uint64_t channels = (configuration[channelsAt] >> 1 & 7) + 1;
    packetBytes_ = AV_RB16(&configuration[blockSizeAt]) * channels * storage.bytes;
}

Data FlacDecoder::decode(View packet) {
    const auto coded = av::makePacket(packet.size());
    std::ranges::copy(packet, coded->data);
    const auto frame = av::own(av_frame_alloc());
    int result = avcodec_send_packet(context_.get(), coded.get());
    if (result >= 0) result = avcodec_receive_frame(context_.get(), frame.get());
    const auto format = static_cast<AVSampleFormat>(frame->format);
    const auto problem = log_.explain(result);
    if (problem || result < 0) {
        avcodec_flush_buffers(context_.get());
        throw DataError("its FLAC is damaged: " + problem.value_or("a packet is empty"));
    }

    // The decoder's samples are little-endian, with their bits at the top.
    const size_t size = av_get_bytes_per_sample(format);
    if (size < storage_.bytes || av_sample_fmt_is_planar(format) != 0)
        throw DataError("its FLAC does not suit its header");
    const size_t count = static_cast<size_t>(frame->nb_samples) * frame->ch_layout.nb_channels;
    Data samples(count * storage_.bytes);
    for (size_t i = 0; i < count; ++i) {
        uint8_t* sample = &samples[i * storage_.bytes];
        std::copy_n(frame->data[0] + (i + 1) * size - storage_.bytes, storage_.bytes, sample);
        if (storage_.isUnsigned) sample[storage_.bytes - 1] ^= 0x80;
        if (storage_.bigEndian) std::reverse(sample, sample + storage_.bytes);
    }
    return samples;
}

}  // namespace vulcine::archive
