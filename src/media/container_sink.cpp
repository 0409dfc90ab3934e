#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>

#include "media/fallback.hpp"
#include "media/muxer.hpp"
#include "media/pcm.hpp"
#include "media/sinks.hpp"
#include "media/staging.hpp"
#include "media/stream_mapping.hpp"

namespace vulcine::media {
namespace {

/// Whether a track can be copied as it is. libavformat says yes to more than MOV and AVI turn out to take.
bool canCopy(const AVOutputFormat& format, const Track& track) {
    const AVCodecID codec = track.parameters->codec_id;
    if (avformat_query_codec(&format, codec, FF_COMPLIANCE_NORMAL) != 1) return false;
    const std::string_view name = format.name;
    if (!track.isAudio() || (name != "mov" && name != "avi") || isPcm(codec)) return true;
    return codec == AV_CODEC_ID_MP3 || codec == AV_CODEC_ID_AC3 ||
           (name == "mov" && (codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_ALAC));
}

/// Whether the channels are other than their number alone would suggest.
bool hasUnusualChannels(const Track& track) {
    const AVChannelLayout& layout = track.parameters->ch_layout;
    AVChannelLayout usual{};
    av_channel_layout_default(&usual, layout.nb_channels);
    return layout.order != AV_CHANNEL_ORDER_UNSPEC && av_channel_layout_compare(&layout, &usual) != 0;
}

Tags settingsFor(const Target& target, const Reel& reel) {
    // FFV1 has CRCs of its own, and the muxer's would limit the speed.
    if (target.muxer == "matroska") return {{"write_crc32", "0"}};
    if (!target.isQuickTime()) return {};
    const Color& color = reel.video.color;
    const bool tagged = Color{color.primaries, color.transfer, color.matrix} != Color{};
    const bool profile = reel.sideData.contains(AV_PKT_DATA_ICC_PROFILE);
    return {{"movflags", fmt::format("use_metadata_tags{}{}", tagged || profile ? "+write_colr" : "",
                                     profile ? "+prefer_icc" : "")}};
}

class ContainerSink : public Sink {
public:
    ContainerSink(const Target& target, const Reel& reel, const SinkOptions& options)
        : journal_(options.journal),
          timeBase_(reel.timeBase),
          writesSizes_(target.extension == ".apv"),
          muxer_(target.muxer, open(target, reel, options), !target.isStream(), *journal_) {
        addVideo(target, reel);
        for (size_t i = 0; i < reel.tracks.size(); ++i) addTrack(target, reel, i);
        for (const Chapter& chapter : reel.chapters) {
            if (target.has(holds::Chapters)) muxer_.addChapter(chapter);
        }
        try {
            muxer_.start(settingsFor(target, reel));
        } catch (const Error&) {
            if (target.muxer != "yuv4mpegpipe") throw;
            throw UsageError(
                fmt::format(".y4m cannot hold {}; choose another format, as in --pix-fmt yuv444p16le",
                            reel.video.layout));
        }
    }

    void write(const Packet& video) override {
        muxing_.post(video.data.size(), [this, video] { muxVideo(video); });
    }

    void write(const TrackPacket& packet) override {
        if (lanes_[packet.track].stream < 0) return;
        muxing_.post(packet.packet->size, [this, packet] { queue(lanes_[packet.track], packet.packet); });
    }

    uint64_t finish() override {
        muxing_.drain();
        for (Lane& lane : lanes_) {
            if (lane.decoder) queue(lane, nullptr);
        }
        muxTracksUntil(INT64_MAX);
        const uint64_t size = muxer_.finish();
        if (staging_) staging_->commit();
        return size;
    }

private:
    struct Lane {
        int stream = -1;
        Rational timeBase;
        std::unique_ptr<PcmDecoder> decoder;
        int64_t reached = INT64_MIN;  ///< Keeps its packets in order, whatever their times.
    };

    struct Waiting {
        const Lane* lane;
        std::shared_ptr<AVPacket> packet;
    };

    File open(const Target& target, const Reel& reel, const SinkOptions& options) {
        if (target.path == "-") {
            if (isatty(STDOUT_FILENO) != 0)
                throw UsageError("standard output is a terminal; send it to a pipe or file");
            return {STDOUT_FILENO, "standard output"};
        }
        if (target.isStream()) return {target.path, O_WRONLY, target.path};
        const fs::path path = fs::is_symlink(target.path) ? fs::weakly_canonical(target.path) : target.path;
        staging_.emplace(path.parent_path(), options.overwrite, reel.files);
        staging_->checkFree(path.filename());
        return staging_->create(path.filename());
    }

    void addVideo(const Target& target, const Reel& reel) {
        AVStream& stream =
            muxer_.addStream(target.has(holds::Times) ? reel.timeBase : inverse(reel.video.frameRate));
        const TagPlace place = !target.has(holds::VideoTags) ? TagPlace::Nowhere
                               : target.isQuickTime()        ? TagPlace::File
                                                             : TagPlace::Stream;
        writeDescription(reel, muxer_.context(), stream, place, target.has(holds::Rotation));
        if (target.muxer == "matroska" && stream.codecpar->codec_id == AV_CODEC_ID_FFV1 &&
            !av::matroskaKnowsFfv1) {
            // The muxer would wrap FFV1 as Video for Windows. Snow is stored the right way, under an ID as
            // long.
            stream.codecpar->codec_id = AV_CODEC_ID_SNOW;
            muxer_.output().substitute("\x86\x86V_SNOW", "\x86\x86V_FFV1");
        }
        if (target.muxer == "yuv4mpegpipe") {
            // This muxer takes frames and not packets, and writes them a row at a time.
            stream.codecpar->codec_id = AV_CODEC_ID_WRAPPED_AVFRAME;
            stream.codecpar->codec_tag = 0;
            muxer_.output().io()->direct = 0;
        }
    }

    void addTrack(const Target& target, const Reel& reel, size_t index) {
        Lane& lane = lanes_.emplace_back();
        Track track = reel.tracks[index];
        const bool copies = track.isAttachment() || canCopy(*muxer_.context().oformat, track);
        if (!target.has(track.isAudio()        ? holds::Audio
                        : track.isAttachment() ? holds::Attachments
                                               : holds::Subtitles) ||
            (!copies && !track.isAudio())) {
            return noteLeftOut(target, reel, index, *journal_);
        }
        if (!copies) {
            lane.decoder = std::make_unique<PcmDecoder>(reel, index, journal_);
            track = lane.decoder->track();
        }
        if (track.isAttachment())
            track.tags.insert({{"filename", "attachment"}, {"mimetype", "application/octet-stream"}});
        if (isPcm(track.parameters->codec_id) && (target.muxer == "matroska" || target.muxer == "nut") &&
            hasUnusualChannels(track)) {
            journal_->note(fmt::format("{} has no room for the speaker positions of track {}",
                                       target.extension, index + 1));
        }
        lane.stream = muxer_.addTrack(track).index;
        lane.timeBase = track.timeBase;
    }

    /// Tracks wait for their video, which comes later by way of the GPU. Video never waits: it is too large.
    void queue(Lane& lane, const std::shared_ptr<AVPacket>& packet) {
        constexpr size_t mostWaiting = 128 * mebibyte;
        for (auto& ready : lane.decoder ? lane.decoder->decode(packet.get()) : std::vector{packet}) {
            const int64_t time = ready->dts != AV_NOPTS_VALUE ? ready->dts : ready->pts;
            if (time != AV_NOPTS_VALUE)
                lane.reached = std::max(lane.reached, rescale(time, lane.timeBase, timeBase_));
            waitingSize_ += ready->size;
            waiting_.insert({lane.reached, {&lane, std::move(ready)}});
        }
        while (waitingSize_ > mostWaiting) muxTracksUntil(waiting_.begin()->first);
    }

    void muxTracksUntil(int64_t time) {
        while (!waiting_.empty() && waiting_.begin()->first <= time) {
            const Waiting next = std::move(waiting_.extract(waiting_.begin()).mapped());
            waitingSize_ -= next.packet->size;
            muxer_.write(*next.packet, next.lane->stream, next.lane->timeBase);
        }
    }

    void muxVideo(const Packet& video) {
        muxTracksUntil(video.time - 1);
        if (video.data.size() > INT_MAX)
            throw Error(muxer_.output().name() + ": a frame of over 2 GiB cannot be stored");
        const auto packet = av::own(av_packet_alloc());
        packet->data = video.data.data();
        packet->size = static_cast<int>(video.data.size());
        packet->pts = packet->dts = video.time;
        packet->duration = video.duration;
        packet->flags = AV_PKT_FLAG_KEY;
        AVFrame frame{};
        if (const AVCodecParameters& stream = *muxer_.context().streams[0]->codecpar;
            stream.codec_id == AV_CODEC_ID_WRAPPED_AVFRAME) {
            pointAt(frame, video.data, static_cast<AVPixelFormat>(stream.format), stream.width,
                    stream.height);
            packet->data = reinterpret_cast<uint8_t*>(&frame);
            packet->size = sizeof frame;
        }
        if (writesSizes_) avio_wb32(muxer_.output().io(), video.data.size());
        muxer_.write(*packet, 0, timeBase_);
    }

    std::shared_ptr<Journal> journal_;
    Rational timeBase_;
    bool writesSizes_;  ///< Before each packet.
    std::optional<Staging> staging_;
    Muxer muxer_;
    std::deque<Lane> lanes_;
    std::multimap<int64_t, Waiting> waiting_;  ///< By time, in the video's time base.
    size_t waitingSize_ = 0;
    TaskWindow<void> muxing_{1, 256 * mebibyte};
};

}  // namespace

std::unique_ptr<Sink> openContainerSink(const Target& target, const Reel& reel, const SinkOptions& options) {
    return std::make_unique<ContainerSink>(target, reel, options);
}

}  // namespace vulcine::media
