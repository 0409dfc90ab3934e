#include <fmt/core.h>

#include "media/demuxer.hpp"
#include "media/fallback.hpp"
#include "media/frame_index.hpp"
#include "media/hdr.hpp"
#include "media/pcm.hpp"
#include "media/sources.hpp"
#include "media/stream_mapping.hpp"
#include "media/task_window.hpp"
#include "vulcine/codecs.hpp"

namespace vulcine::media {
namespace {

/// libavformat only cuts a raw file into frames, so for a layout that it lacks any of that size will do.
std::string sameSizedFormat(const RawFormat& raw) {
    if (av_get_pix_fmt(raw.layout.c_str()) != AV_PIX_FMT_NONE) return raw.layout;
    const size_t size = layoutSize(raw.layout, raw.width, raw.height);
    for (const auto* format = av_pix_fmt_desc_next(nullptr); format != nullptr;
         format = av_pix_fmt_desc_next(format)) {
        const int own = av_image_get_buffer_size(av_pix_fmt_desc_get_id(format), static_cast<int>(raw.width),
                                                 static_cast<int>(raw.height), 1);
        if (std::cmp_equal(own, size)) return format->name;
    }
    throw UsageError("a raw file of " + raw.layout + " cannot be read at this size");
}

DemuxerOptions demuxerOptions(const fs::path& path, const SourceOptions& options, std::stop_token stop) {
    DemuxerOptions result{.journal = options.journal, .stop = std::move(stop)};
    if (const auto& raw = options.raw) {
        checkPictureSize(raw->width, raw->height);
        result.format = "rawvideo";
        result.settings = {{"video_size", fmt::format("{}x{}", raw->width, raw->height)},
                           {"pixel_format", sameSizedFormat(*raw)}};
    } else if (const std::string extension = extensionOf(path.string());
               extension == ".raw" || extension == ".yuv") {
        throw UsageError(path.string() + " has no header: give --input-size and --input-pix-fmt");
    }
    return result;
}

/// The layout of uncompressed video whose packets need no rearranging. AVI and MOV pad and flip rows.
std::string plainLayout(const AVCodecParameters& video, const std::string& container) {
    const auto format = static_cast<AVPixelFormat>(video.format);
    const char* name = av_get_pix_fmt_name(format);
    const bool plain = container == "nut" || container == "yuv4mpegpipe" || container == "rawvideo";
    const bool reordered = video.codec_tag != 0 && video.codec_tag != avcodec_pix_fmt_to_codec_tag(format);
    return plain && !reordered && name != nullptr && isLayout(name) ? name : "";
}

class ContainerSource : public Source {
public:
    ContainerSource(const fs::path& path, SourceOptions options, std::stop_token stop)
        : options_(std::move(options)), demuxer_(path, demuxerOptions(path, options_, std::move(stop))) {
        reel_.name = demuxer_.name();
        reel_.container = demuxer_.format();
        reel_.files = [id = fileId(path == "-" ? "/dev/stdin" : path)] {
            return id ? std::set{*id} : std::set<FileId>{};
        };
        try {
            demuxer_.analyse();
            video_ = demuxer_.firstVideo();
            if (video_ == nullptr) throw DataError("it holds no video");
            readDescription(reel_, demuxer_.context(), *video_);
            if (reel_.video.codec == "vc2" && holdsDirac(path)) reel_.video.codec = "dirac";
            chooseDecoder();
            chooseTracks();
            setClock();
            reel_.frameCount =
                estimateFrameCount(demuxer_, options_.raw ? reel_.ffmpegRate : reel_.video.frameRate);
            if (options_.range.first > 0) seekTowards(path, options_.range.first);
            describeVideo();
            shareHdrMetadata(reel_);
        } catch (const FaultError&) {
            throw;
        } catch (const DataError& error) {
            throw DataError(reel_.name + ": " + error.what());
        }
    }

    std::optional<Item> read() override {
        while (pending_.empty() && !ended_) demux();
        if (pending_.empty()) return std::nullopt;
        Pending next = std::move(pending_.front());
        pending_.pop_front();
        if (auto* video = std::get_if<VideoPacket>(&next.item)) {
            if (next.decoded) copyPixels(*next.decoded, *video);
            // A job may stop here, short of the end at which the demuxer would report this.
            if (video->index + 1 == options_.range.end) demuxer_.reportEarlyDamage();
        }
        return std::move(next.item);
    }

private:
    struct Pending {
        Item item;
        av::Owned<AVFrame> decoded;
    };

    /// Whether the file has no rate, and its times only count its frames.
    bool isUntimed() const { return options_.raw || demuxer_.isBare(); }

    /// Whether the video is Dirac's own, and not VC-2. A container in a pipe cannot be looked into.
    bool holdsDirac(const fs::path& path) const {
        if (demuxer_.format() == "vc2") return false;
        if (demuxer_.format() == "dirac") return true;
        if (!demuxer_.seekable() || path == "-") return false;
        Demuxer scout(path, {std::make_shared<Journal>()});
        // Damage can make one header look like Dirac's, so the next has a say.
        bool dirac = false;
        while (const std::shared_ptr<AVPacket> packet = scout.read()) {
            if (packet->stream_index != video_->index) continue;
            if (dirac) return !startsSoundVc2(bytesOf(packet));
            dirac = isBeyondVc2(bytesOf(packet));
            if (!dirac) break;
        }
        return dirac;
    }

    void chooseDecoder() {
        VideoInfo& video = reel_.video;
        if (video.codec == "rawvideo") video.layout = plainLayout(*video_->codecpar, reel_.container);
        if (options_.raw && av_get_pix_fmt(options_.raw->layout.c_str()) == AV_PIX_FMT_NONE)
            video.layout = options_.raw->layout;
        // Only a packet would tell whether TIFF is compressed, as it usually is in a container.
        const bool hasKernel = hasCodec(video.codec) && video.codec != "tiff";
        if (video.codec == "rawvideo" ? !video.layout.empty() : hasKernel) return;
        useFallback(reel_, video_->codecpar->codec_id, options_);
        fallback_.emplace(*video_->codecpar, fromAv(video_->time_base),
                          static_cast<int>(ThreadPool::defaultSize()));
    }

    void chooseTracks() {
        const AVFormatContext& context = demuxer_.context();
        for (AVStream* stream : std::span(context.streams, context.nb_streams)) {
            if (stream == video_) continue;
            const Track track = trackOf(*stream);
            const bool wanted = options_.tracks && (options_.audio || !track.isAudio());
            if (wanted && (track.isAudio() || track.isAttachment() ||
                           track.parameters->codec_type == AVMEDIA_TYPE_SUBTITLE)) {
                if (!track.isAttachment()) tracks_[stream->index] = reel_.tracks.size();
                reel_.tracks.push_back(track);
                continue;
            }
            stream->discard = AVDISCARD_ALL;
            if (const auto timecode = track.tags.find("timecode");
                timecode != track.tags.end() && track.parameters->codec_type == AVMEDIA_TYPE_DATA) {
                if (!reel_.video.timecode) reel_.video.timecode = Timecode::parse(timecode->second);
            } else if (wanted) {
                noteLeftOut(*stream);
            }
        }
        knownStreams_ = context.nb_streams;
    }

    void noteLeftOut(const AVStream& stream) const {
        options_.journal->note(fmt::format("stream {} of the input ({}) is left out", stream.index,
                                           avcodec_get_name(stream.codecpar->codec_id)));
    }

    void setClock() {
        AVFormatContext& context = demuxer_.context();
        reel_.ffmpegRate = fromAv(av_guess_frame_rate(&context, video_, nullptr));
        // Matroska states a rate, and its times are too coarse to guess a better one from.
        const bool stated = reel_.container == "matroska" && video_->avg_frame_rate.num > 0;
        if (!isUntimed())
            reel_.video.frameRate = exactRate(stated ? fromAv(video_->avg_frame_rate) : reel_.ffmpegRate);
        assumeFrameRate(reel_, options_);
        if (!reel_.ffmpegRate.known()) reel_.ffmpegRate = reel_.video.frameRate;

        origin_ = context.start_time == AV_NOPTS_VALUE ? 0 : context.start_time;
        // A broadcast has no start of its own, so without its sound it starts with its picture.
        if ((context.iformat->flags & AVFMT_TS_DISCONT) != 0 && reel_.tracks.empty() &&
            video_->start_time != AV_NOPTS_VALUE) {
            origin_ = rescale(video_->start_time, fromAv(video_->time_base), microsecond);
        }
        if (origin_ >= AV_TIME_BASE / 1000) {
            options_.journal->note(
                fmt::format("the input's times start at {:.3f} s and are moved to start at 0",
                            origin_ * microsecond.value()));
        }
        for (Chapter& chapter : reel_.chapters) {
            for (int64_t* time : {&chapter.start, &chapter.end}) {
                *time = std::max<int64_t>(
                    av_sat_sub64(*time, rescale(origin_, microsecond, Chapter::timeBase)), 0);
            }
        }
        const Rational base = isUntimed() ? inverse(reel_.video.frameRate) : fromAv(video_->time_base);
        const int64_t origin = rescale(origin_, microsecond, base);
        clock_.emplace(base, reel_.video.frameRate, origin,
                       video_->start_time == AV_NOPTS_VALUE ? origin : video_->start_time);
        reel_.timeBase = clock_->timeBase();
        reel_.videoStart = clock_->start();
    }

    /// Seeks if the file's index proves which frame it lands on, and the sound's times are exact.
    void seekTowards(const fs::path& path, int64_t frame) {
        const auto exact = [](const Track& track) {
            return track.isAttachment() || (isPcm(track.parameters->codec_id) &&
                                            track.timeBase == Rational{1, track.parameters->sample_rate});
        };
        const AVCodecDescriptor* codec = avcodec_descriptor_get(video_->codecpar->codec_id);
        if (!demuxer_.seekable() || isUntimed() ||
            (fallback_ && (codec->props & AV_CODEC_PROP_INTRA_ONLY) == 0) ||
            !std::all_of(reel_.tracks.begin(), reel_.tracks.end(), exact)) {
            return;
        }
        const auto time = indexedTimeOf(path, frame, *clock_);
        sought_ = time && av_seek_frame(&demuxer_.context(), video_->index, *time, AVSEEK_FLAG_BACKWARD) >= 0;
    }

    /// From the first frame, or the first sound one among the first few when salvaging.
    void describeVideo() {
        constexpr size_t mostHeld = 512 * mebibyte;
        std::optional<Fault> firstFault;
        size_t held = 0;
        for (size_t i = 0; held < mostHeld; ++i) {
            while (i == pending_.size() && !ended_) demux();
            if (i == pending_.size()) break;
            const auto* video = std::get_if<VideoPacket>(&pending_[i].item);
            if (video == nullptr) continue;
            if (pending_[i].decoded) return describeDecoded(reel_, *pending_[i].decoded, *options_.journal);
            try {
                reel_.video = describe(reel_.video, video->packet);
                return;
            } catch (const DataError& error) {
                if (!firstFault) firstFault = {reel_.name, video->index, {}, error.what()};
                if (!options_.journal->salvages()) break;
                held += video->packet.data.size();
            }
        }
        if (firstFault) throw FaultError({*firstFault});
        throw DataError("it holds no frames");
    }

    void demux() {
        std::shared_ptr<AVPacket> packet = demuxer_.read(frames_);
        ended_ = !packet;
        if (packet && packet->stream_index == video_->index && reel_.video.codec == "vc2" &&
            onlyEndsVc2Sequence(*packet))
            return;
        if (ended_ || packet->stream_index == video_->index) {
            if (packet && std::exchange(sought_, false)) {
                const auto landed = clock_->periodsTo(timeOf(*packet));
                if (!landed || *landed > options_.range.first) throw DataError("its index is wrong");
                frames_ = *landed;
            }
            if (fallback_) return decode(packet.get());
            if (packet) addVideo(packet);
        } else if (const auto track = tracks_.find(packet->stream_index); track != tracks_.end()) {
            const int64_t origin = rescale(origin_, microsecond, reel_.tracks[track->second].timeBase);
            for (int64_t* time : {&packet->pts, &packet->dts}) {
                if (*time != AV_NOPTS_VALUE) *time = av_sat_sub64(*time, origin);
            }
            pending_.push_back({TrackPacket{track->second, std::move(packet)}});
        } else if (options_.tracks && std::cmp_greater_equal(packet->stream_index, knownStreams_)) {
            noteLeftOut(*demuxer_.context().streams[packet->stream_index]);
        }
    }

    static int64_t timeOf(const AVPacket& packet) {
        return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    }

    void addVideo(const std::shared_ptr<AVPacket>& packet) {
        VideoPacket video{.index = frames_, .file = reel_.name};
        video.packet.data = bytesOf(packet);
        video.key = (packet->flags & AV_PKT_FLAG_KEY) != 0;
        video.hidden = (packet->flags & AV_PKT_FLAG_DISCARD) != 0;
        if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) video.damage = "the frame is cut short";
        if (!video.hidden) {
            clock_->stamp(video.packet, timeOf(*packet), packet->duration);
            ++frames_;
        }
        pending_.push_back({std::move(video)});
    }

    void decode(const AVPacket* packet) {
        const Journal::Timer timer(*options_.journal, "libavcodec");
        if (packet != nullptr && (packet->flags & AV_PKT_FLAG_CORRUPT) != 0)
            fallback_->log.add("a packet is corrupt");
        for (auto& frame : fallback_->decode(packet)) {
            VideoPacket video{{}, frames_++, reel_.name};
#if LIBAVUTIL_VERSION_MAJOR >= 58
            clock_->stamp(video.packet, frame->best_effort_timestamp, frame->duration);
#else
            clock_->stamp(video.packet, frame->best_effort_timestamp, frame->pkt_duration);
#endif
            if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
                video.damage = "the frame was not decoded whole";
            }
            pending_.push_back({std::move(video), std::move(frame)});
        }
        // The decoder's threads run ahead, so this frame or one soon after it is at fault.
        if (const auto problem = fallback_->log.take()) {
            options_.journal->report(
                Fault{reel_.name, frames_, {}, "libavcodec, at or near this frame: " + *problem});
        }
    }

    void copyPixels(const AVFrame& frame, VideoPacket& video) const {
        if (video.index < options_.range.first) return;
        try {
            video.packet.data = pixelsOf(frame, reel_.video, options_.allocate);
        } catch (const DataError& error) {
            video.damage = error.what();
        }
    }

    SourceOptions options_;
    Demuxer demuxer_;
    AVStream* video_ = nullptr;
    std::map<int, size_t> tracks_;  ///< From stream to track.
    unsigned knownStreams_ = 0;
    std::optional<FallbackDecoder> fallback_;
    std::optional<FrameClock> clock_;
    int64_t origin_ = 0;  ///< In microseconds.
    std::deque<Pending> pending_;
    int64_t frames_ = 0;
    bool sought_ = false;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> openContainer(const fs::path& path, const SourceOptions& options,
                                      std::stop_token stop) {
    return std::make_unique<ContainerSource>(path, options, std::move(stop));
}

}  // namespace vulcine::media
