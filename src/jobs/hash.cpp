#include "jobs/hash.hpp"

#include <array>

#include <fmt/format.h>

extern "C" {
#include <libavutil/md5.h>
}

#include "jobs/pipeline.hpp"
#include "media/task_window.hpp"

namespace vulcine::jobs {
namespace {

std::string headerOf(const VideoInfo& video, Rational period) {
    return fmt::format(
        "#format: frame checksums\n#version: 2\n#hash: MD5\n#software: Vulcine\n#tb 0: {}/{}\n"
        "#media_type 0: video\n#codec_id 0: rawvideo\n#dimensions 0: {}x{}\n#sar 0: {}/{}\n"
        "#stream#, dts,        pts, duration,     size, hash\n",
        period.num, period.den, video.width, video.height, video.sampleAspect.num, video.sampleAspect.den);
}

}  // namespace

std::string md5Of(const Bytes& bytes) {
    std::array<uint8_t, 16> digest{};
    av_md5_sum(digest.data(), bytes.data(), bytes.size());
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string FrameHash::line() const {
    return fmt::format("0, {:10}, {:10}, {:8}, {:8}, {}\n", time, time, duration, size, md5);
}

Report hash(Input input, const PendingDevice& device, const HashListener& listener,
            const Progress& progress) {
    input.source.tracks = false;
    Pipeline pipeline(input, device);
    const media::Reel& reel = pipeline.reel();
    const Rational period = media::inverse(reel.ffmpegRate);
    // A sequence's times count its frames, at whatever rate.
    const Rational timeBase = reel.container == "sequence" ? period : reel.timeBase;
    listener.header(headerOf(pipeline.encodeAs(rawCoding(reel.video, input.wishes)), period));

    media::TaskWindow<FrameHash> hashes(std::clamp(std::thread::hardware_concurrency(), 2U, 32U),
                                        900 * media::mebibyte);
    const auto onVideo = [&](const Packet& packet) {
        while (hashes.due()) listener.frame(hashes.pop());
        hashes.push(packet.data.size(), [=, &journal = *pipeline.journal()] {
            const media::Journal::Timer timer(journal, "md5");
            return FrameHash{media::rescale(packet.time, timeBase, period),
                             std::max<int64_t>(media::rescale(packet.duration, timeBase, period), 1),
                             packet.data.size(), md5Of(packet.data)};
        });
    };
    pipeline.run(onVideo, {}, progress);
    while (!hashes.empty()) listener.frame(hashes.pop());
    return pipeline.report();
}

}  // namespace vulcine::jobs
