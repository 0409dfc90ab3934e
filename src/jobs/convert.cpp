#include "jobs/convert.hpp"

#include <fmt/core.h>

#include "jobs/pipeline.hpp"
#include "media/sink.hpp"

namespace vulcine::jobs {
namespace {

/// Notes when frames are not evenly spaced and the output cannot say so.
class SpacingWatch {
public:
    SpacingWatch(const media::Reel& reel, const media::Target& target, media::Journal& journal)
        : reel_(reel), target_(target), journal_(journal) {}

    void see(const Packet& packet) {
        if (frames_ == 0) first_ = packet.time;
        const int64_t due =
            first_ + media::rescale(frames_++, media::inverse(reel_.video.frameRate), reel_.timeBase);
        if (packet.time != due && !target_.has(media::holds::Times)) {
            journal_.note("the frames are not evenly spaced, and " + target_.extension +
                          " has no room for their exact times");
        }
    }

private:
    const media::Reel& reel_;
    const media::Target& target_;
    media::Journal& journal_;
    int64_t first_ = 0;
    int64_t frames_ = 0;
};

}  // namespace

Report convert(const ConvertOptions& options, const PendingDevice& device, const Progress& progress) {
    const media::Target target(options.output, options.codec);
    if (target.fallback && target.codec != "exr" && !options.input.source.fallback) {
        throw Error(
            fmt::format("only libavcodec can encode {}, and --no-fallback forbids that", target.codec));
    }
    Pipeline pipeline(options.input, device);
    media::Reel reel = pipeline.reel();
    if (options.startNumber) reel.firstNumber = options.startNumber;
    reel.video = pipeline.encodeAs(codingFor(target, options.settings, reel.video, options.input.wishes));

    const auto sink = media::openSink(
        target, reel, {options.overwrite, !options.input.source.range.isWhole(), pipeline.journal()});
    SpacingWatch spacing(reel, target, *pipeline.journal());
    pipeline.run(
        [&](const Packet& packet) {
            spacing.see(packet);
            sink->write(packet);
        },
        [&](const media::TrackPacket& packet) { sink->write(packet); }, progress);
    const uint64_t bytes = sink->finish();

    Report report = pipeline.report();
    report.output = {options.output == "-" ? "standard output" : options.output, reel.video, target.fallback,
                     bytes};
    report.output->video.codec = target.codec;
    return report;
}

}  // namespace vulcine::jobs
