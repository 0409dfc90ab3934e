#include "media/sources.hpp"

namespace vulcine::media {
namespace {

class Retimed : public Source {
public:
    Retimed(std::unique_ptr<Source> source, const SourceOptions& options) : source_(std::move(source)) {
        reel_ = source_->reel();
        const bool timed =
            std::any_of(reel_.tracks.begin(), reel_.tracks.end(), [](auto& t) { return !t.isAttachment(); });
        if (reel_.video.frameRate != options.frameRate && (timed || !reel_.chapters.empty())) {
            options.journal->note(
                "--fps changes the speed of the picture only: sound, subtitles and chapters keep their "
                "times");
        }
        reel_.video.frameRate = reel_.ffmpegRate = options.frameRate;
        reel_.videoStart = rescale(reel_.videoStart, reel_.timeBase, inverse(options.frameRate));
        reel_.timeBase = inverse(options.frameRate);
    }

    std::optional<Item> read() override {
        auto item = source_->read();
        if (auto* video = item ? std::get_if<VideoPacket>(&*item) : nullptr;
            video != nullptr && !video->hidden) {
            video->packet.time = reel_.videoStart + frames_++;
            video->packet.duration = 1;
        }
        return item;
    }

private:
    std::unique_ptr<Source> source_;
    int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> retime(std::unique_ptr<Source> source, const SourceOptions& options) {
    return std::make_unique<Retimed>(std::move(source), options);
}

}  // namespace vulcine::media
