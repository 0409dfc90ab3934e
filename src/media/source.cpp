#include "media/source.hpp"

#include "media/sources.hpp"

namespace vulcine::media {

std::optional<Packet> Source::readVideo() {
    while (const auto item = read()) {
        const auto* video = std::get_if<VideoPacket>(&*item);
        if (video == nullptr) continue;
        if (!video->damage.empty()) throw FaultError({{video->file, video->index, {}, video->damage}});
        return video->packet;
    }
    return std::nullopt;
}

void assumeFrameRate(Reel& reel, const SourceOptions& options) {
    if (reel.video.frameRate.known()) return;
    reel.video.frameRate = options.frameRate.known() ? options.frameRate : Rational{24, 1};
    if (!options.frameRate.known())
        options.journal->note("the input gives no frame rate: 24 is assumed (--fps sets it)");
}

void useFallback(Reel& reel, AVCodecID codec, const SourceOptions& options) {
    reel.fallback = avcodec_get_name(codec);
    if (!options.fallback && codec != AV_CODEC_ID_EXR) {
        throw Error(reel.name + ": only libavcodec can decode this " + reel.fallback +
                    " video, and --no-fallback forbids that");
    }
}

std::unique_ptr<Source> openSource(const fs::path& path, const SourceOptions& options) {
    std::optional<Sequence> sequence = options.raw ? std::nullopt : findSequence(path, *options.journal);
    const std::stop_source stop;
    auto source = sequence ? openSequence(std::move(*sequence), options)
                           : openContainer(path, options, stop.get_token());
    if (!options.range.isWhole()) source = excerpt(std::move(source), options);
    if (sequence) return source;
    if (options.frameRate.known()) source = retime(std::move(source), options);
    return readAhead(std::move(source), stop);
}

}  // namespace vulcine::media
