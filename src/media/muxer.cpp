#include "media/muxer.hpp"

namespace vulcine::media {

Muxer::Muxer(const std::string& format, File file, bool seekable, Journal& journal)
    : journal_(journal), output_(std::move(file), seekable, journal) {
    AVFormatContext* context = nullptr;
    av::check(avformat_alloc_output_context2(&context, nullptr, format.c_str(), nullptr), "write " + format);
    context_.reset(context);
    context_->opaque = &log_;
    context_->pb = output_.io();
    // Y4M deeper than 8 bits counts as unofficial.
    context_->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
}

AVStream& Muxer::addStream(Rational timeBase) {
    AVStream* stream = avformat_new_stream(context_.get(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    stream->time_base = toAv(timeBase);
    progress_.emplace_back();
    return *stream;
}

AVStream& Muxer::addTrack(const Track& track) {
    AVStream& stream =
        addStream(track.isAudio() ? Rational{1, track.parameters->sample_rate} : track.timeBase);
    check(avcodec_parameters_copy(stream.codecpar, track.parameters.get()));
    av::setTags(&stream.metadata, track.tags);
    stream.disposition = track.disposition;
    return stream;
}

void Muxer::addChapter(const Chapter& chapter) {
    auto* entry = static_cast<AVChapter*>(av_mallocz(sizeof(AVChapter)));
    if (entry == nullptr) throw std::bad_alloc();
    *entry = {context_->nb_chapters + 1, toAv(Chapter::timeBase), chapter.start, chapter.end};
    int count = static_cast<int>(context_->nb_chapters);
    check(av_dynarray_add_nofree(&context_->chapters, &count, entry));
    context_->nb_chapters = count;
    av::setTags(&entry->metadata, chapter.tags);
}

void Muxer::start(const Tags& settings) {
    check(av::withOptions(
        settings, [&](AVDictionary** options) { return avformat_write_header(context_.get(), options); }));
}

void Muxer::write(AVPacket& packet, int stream, Rational timeBase) {
    const AVStream& target = *context_->streams[stream];
    Progress& progress = progress_[stream];
    const int64_t time = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
    av_packet_rescale_ts(&packet, toAv(timeBase), target.time_base);
    packet.stream_index = stream;
    packet.pos = -1;
    if (time != AV_NOPTS_VALUE) {
        packet.dts = av_rescale_q(time, toAv(timeBase), target.time_base);
        if (target.codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
            // Sound whose times were rounded still follows on sample by sample.
            const int samples = std::max(av_get_audio_frame_duration2(target.codecpar, packet.size), 0);
            packet.dts = av_rescale_delta(toAv(timeBase), time, {1, target.codecpar->sample_rate}, samples,
                                          &progress.nextSample, target.time_base);
        }
        const bool mayRepeat = (context_->oformat->flags & AVFMT_TS_NONSTRICT) != 0 ||
                               target.codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
        if (const int64_t earliest = av_sat_add64(progress.lastTime, mayRepeat ? 0 : 1);
            packet.dts < earliest) {
            journal_.note("some times run backwards or repeat, and are moved on");
            packet.dts = earliest;
        }
        progress.lastTime = packet.pts = packet.dts;
    }
    check(av_write_frame(context_.get(), &packet));
}

uint64_t Muxer::finish() {
    check(av_write_trailer(context_.get()));
    return output_.close();
}

void Muxer::check(int result) {
    output_.checkWrites();
    const auto problem = log_.explain(result);
    if (result < 0) throw Error(output_.name() + ": " + problem.value_or("it cannot be written"));
}

}  // namespace vulcine::media
