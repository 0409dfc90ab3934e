#include <fmt/core.h>

#include "media/pcm.hpp"
#include "media/sources.hpp"
#include "media/task_window.hpp"

namespace vulcine::media {
namespace {

/// Times in here are those of the whole input, in the video's time base unless a track's is named.
class Excerpt : public Source {
public:
    Excerpt(std::unique_ptr<Source> whole, const SourceOptions& options)
        : whole_(std::move(whole)), range_(options.range), journal_(options.journal) {
        reel_ = whole_->reel();
        for (size_t i = 0; i < reel_.tracks.size(); ++i) {
            Track& track = reel_.tracks[i];
            lanes_.push_back({track.isAudio() ? std::make_unique<PcmDecoder>(reel_, i, journal_) : nullptr});
            if (track.isAudio()) track = lanes_.back().decoder->track();
        }
        if (reel_.frameCount) {
            reel_.frameCount = std::max<int64_t>(std::min(*reel_.frameCount, range_.end) - range_.first, 0);
        }
        reel_.videoStart = 0;
        if (reel_.firstNumber) *reel_.firstNumber += range_.first;
        if (auto& timecode = reel_.video.timecode)
            timecode = timecode->advanced(range_.first, reel_.video.frameRate);
        if (!reel_.chapters.empty()) cutChapters();
    }

    std::optional<Item> read() override {
        advance();
        if (ready_.empty()) return std::nullopt;
        Item item = std::move(ready_.front());
        ready_.pop_front();
        return item;
    }

private:
    struct Lane {
        std::unique_ptr<PcmDecoder> decoder;
        /// Packets that reach past the video read so far, and so may yet have to be cut.
        std::deque<std::shared_ptr<AVPacket>> waiting;
    };

    static constexpr size_t mostHeld = 256 * mebibyte;
    /// How far sound may lag behind its picture in a file.
    static constexpr int64_t longestLagSeconds = 10;

    void advance() {
        while (ready_.empty() && !ended_) {
            auto item = whole_->read();
            if (!item) return endOfInput();
            std::visit([this](auto& packet) { accept(std::move(packet)); }, *item);
            release();
        }
    }

    void accept(VideoPacket video) {
        if (!video.hidden) frames_ = video.index + 1;
        if (video.index < range_.first || (video.hidden && !start_)) return lead(std::move(video));
        if (video.index >= range_.end) {
            if (!end_) end_ = reached_ = video.packet.time;
            ended_ = video.packet.time - *end_ > rescale(longestLagSeconds, {1, 1}, reel_.timeBase);
            return;
        }
        if (!start_) {
            start_ = video.packet.time;
            if (!video.key) std::move(leadIn_.begin(), leadIn_.end(), std::back_inserter(ready_));
            leadIn_.clear();
        }
        reached_ = video.packet.time;
        video.packet.time -= *start_;
        ended_ = frames_ == range_.end && lanes_.empty();
        ready_.emplace_back(std::move(video));
    }

    /// Holds the frames since the last key frame. If they grow too large they are decoded, needed or not.
    void lead(VideoPacket video) {
        reached_ = video.packet.time;
        video.hidden = true;
        if (video.key) {
            leadIn_.clear();
            leadInSize_ = 0;
        }
        leadInSize_ += video.packet.data.size();
        leadIn_.push_back(std::move(video));
        if (leadInSize_ <= mostHeld || leadIn_.back().key) return;
        std::move(leadIn_.begin(), leadIn_.end(), std::back_inserter(ready_));
        leadIn_.clear();
    }

    void accept(TrackPacket item) {
        Lane& lane = lanes_[item.track];
        if (!lane.decoder) return lane.waiting.push_back(std::move(item.packet));
        for (auto& samples : lane.decoder->decode(item.packet.get()))
            lane.waiting.push_back(std::move(samples));
    }

    void endOfInput() {
        ended_ = true;
        if (!start_)
            throw UsageError(
                fmt::format("{} has no frame {}: it has {} frames", reel_.name, range_.first, frames_));
        if (range_.end != FrameRange::unbounded && frames_ < range_.end) {
            journal_->note(fmt::format("--frames reaches past the input, which has {} frames", frames_));
        }
        for (size_t i = 0; i < lanes_.size(); ++i) {
            if (lanes_[i].decoder) accept(TrackPacket{i, nullptr});
        }
        if (!end_ && frames_ == range_.end)
            end_ = reached_ + rescale(1, inverse(reel_.video.frameRate), reel_.timeBase);
        release();
    }

    /// Drops or passes on the packets whose fate is known, and stops once all sound has passed the end.
    void release() {
        bool soundIsComplete = end_.has_value();
        for (size_t i = 0; i < lanes_.size(); ++i) {
            auto& waiting = lanes_[i].waiting;
            const int64_t reached = toTrack(end_.value_or(reached_), i);
            const auto endOf = [](const auto& packet) { return packet->pts + packet->duration; };
            if (lanes_[i].decoder && (waiting.empty() || endOf(waiting.back()) < reached))
                soundIsComplete = false;
            while (!waiting.empty() && endOf(waiting.front()) < reached) passOn(i);
        }
        ended_ = ended_ || soundIsComplete;
        for (size_t i = 0; ended_ && i < lanes_.size(); ++i) {
            while (!lanes_[i].waiting.empty()) passOn(i);
        }
    }

    void passOn(size_t track) {
        Lane& lane = lanes_[track];
        auto packet = std::move(lane.waiting.front());
        lane.waiting.pop_front();
        if (!start_) return;
        const int64_t start = toTrack(*start_, track);
        const int64_t from = std::max(packet->pts, start);
        const int64_t to = std::min(packet->pts + packet->duration, end_ ? toTrack(*end_, track) : INT64_MAX);
        if (to < from || (to == from && packet->duration > 0)) return;
        if (lane.decoder) {
            const int size = reel_.tracks[track].parameters->block_align;
            packet->data += (from - packet->pts) * size;
            packet->size = static_cast<int>((to - from) * size);
        }
        packet->pts = packet->dts = from - start;
        packet->duration = to - from;
        ready_.emplace_back(TrackPacket{track, std::move(packet)});
    }

    int64_t toTrack(int64_t time, size_t track) const {
        return rescale(time, reel_.timeBase, reel_.tracks[track].timeBase);
    }

    /// Chapters are written before any frame, so their end is reckoned from the frame rate.
    void cutChapters() {
        advance();
        const auto lengthOf = [&](int64_t frames) {
            return rescale(frames, inverse(reel_.video.frameRate), Chapter::timeBase);
        };
        const int64_t start =
            start_ ? rescale(*start_, reel_.timeBase, Chapter::timeBase) : lengthOf(range_.first);
        const int64_t length = range_.end > INT_MAX ? INT64_MAX : lengthOf(range_.end - range_.first);
        for (Chapter& chapter : reel_.chapters) {
            chapter.start -= start;
            chapter.end = std::min(chapter.end - start, length);
        }
        std::erase_if(reel_.chapters,
                      [&](auto& c) { return (c.start < 0 && c.end <= 0) || c.start >= length; });
        for (Chapter& chapter : reel_.chapters) chapter.start = std::max<int64_t>(chapter.start, 0);
    }

    std::unique_ptr<Source> whole_;
    FrameRange range_;
    std::shared_ptr<Journal> journal_;
    std::vector<Lane> lanes_;
    std::vector<VideoPacket> leadIn_;
    size_t leadInSize_ = 0;
    std::deque<Item> ready_;
    int64_t frames_ = 0;
    int64_t reached_ = 0;
    std::optional<int64_t> start_;
    std::optional<int64_t> end_;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> excerpt(std::unique_ptr<Source> whole, const SourceOptions& options) {
    return std::make_unique<Excerpt>(std::move(whole), options);
}

}  // namespace vulcine::media
