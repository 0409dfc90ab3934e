#include "bench/bench.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "bench/peer.hpp"
#include "jobs/hash.hpp"
#include "media/sink.hpp"
#include "media/source.hpp"
#include "media/temporary_folder.hpp"

namespace vulcine::bench {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// This much of a file is looped.
constexpr size_t mostFrames = 24;
constexpr size_t mostBytes = 400 << 20;

/// FFmpeg empties its pipeline whenever it loops, so it is given the frames repeated to this size.
constexpr size_t peerFileBytes = size_t{2} << 30;
constexpr size_t mostPeerFrames = 2400;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

template <class Output>
struct Timed {
    double framesPerSecond = 0;
    std::vector<Output> outputs;  ///< Those of the last round of inputs.
};

/// Sends the inputs round and round, then waits for the last output. Filling and draining count.
template <class Output, class Coder, class Input>
Timed<Output> circulate(Coder& coder, const std::vector<Input>& inputs, double seconds) {
    const auto start = Clock::now();
    size_t sent = 0;
    size_t received = 0;
    std::vector<Output> outputs;
    do {
        for (const Input& input : inputs) {
            coder.send(input);
            if (coder.receive()) ++received;
        }
        sent += inputs.size();
    } while (secondsSince(start) < seconds);
    const auto keepLastRound = [&](std::optional<Output> output) {
        if (output && received++ >= sent) outputs.push_back(*output);
        return output.has_value();
    };
    for (const Input& input : inputs) {
        coder.send(input);
        keepLastRound(coder.receive());
    }
    coder.flush();
    while (keepLastRound(coder.receive())) continue;
    return {static_cast<double>(received) / secondsSince(start), outputs};
}

template <class Output, class Coder, class Input>
Timed<Output> steadyState(Coder& coder, const std::vector<Input>& inputs, double seconds) {
    circulate<Output>(coder, inputs, seconds / 3);
    return circulate<Output>(coder, inputs, seconds);
}

size_t bytesOf(const std::vector<Packet>& packets) {
    size_t bytes = 0;
    for (const Packet& packet : packets) bytes += packet.data.size();
    return bytes;
}

/// Writes `count` frames, repeating the packets as need be.
void writeFile(const fs::path& path, VideoInfo video, const std::vector<Packet>& packets, size_t count) {
    video.frameRate = {25, 1};
    const auto sink =
        media::openSink(media::Target(path, video.codec), {.video = video, .timeBase = {1, 25}});
    for (size_t frame = 0; frame < count; ++frame) {
        sink->write(Packet{packets[frame % packets.size()].data, static_cast<int64_t>(frame), 1});
    }
    sink->finish();
}

/// FFmpeg would first decode a frame of FFV1 on one thread, which takes seconds.
Words inputOf(const fs::path& path) {
    return (path.extension() == ".mkv" ? Words{"-nofind_stream_info"} : Words{}) + Words{"-i", path};
}

/// FFmpeg's words for our settings. It is given its best for the rest.
Words peerSettings(const Options& options, const PixelFormat& format) {
    const auto valueOf = [&](const char* name, const char* usual) {
        return options.settings.contains(name) ? options.settings.at(name) : usual;
    };
    const bool large = valueOf("context", "") == "1" || valueOf("context", "") == "large";
    Words words{"-g",        "1",
                "-slicecrc", "1",
                "-context",  large ? "1" : "0",
                "-coder",    valueOf("coder", "") == "golomb" ? "rice" : "range_tab"};
    words =
        words + (format.isFloat() ? Words{"-level", "4", "-strict", "experimental"} : Words{"-level", "3"});
    return options.settings.contains("slices") ? words + Words{"-slices", valueOf("slices", "")} : words;
}

class Bench {
public:
    Bench(Device device, const Options& options) : device_(std::move(device)), options_(options) {
        if (!options.ffmpeg.empty()) result_.peer = peer_.emplace(options.ffmpeg).version();
        result_.checkedBy = peer_ ? result_.peer : "Vulcine's decoder, a frame at a time";
    }

    Result run() {
        load(options_.file.empty() ? writeClip() : options_.file);
        const std::vector<Frame> frames = timeDecoding();
        if (peer_) timePeerDecoding();
        if (options_.encode) timeEncoding(frames);
        if (options_.encode && peer_) timePeerEncoding();
        return result_;
    }

private:
    /// A decoder is timed on another encoder's file where there is one.
    fs::path writeClip() {
        const ClipOptions& clip = options_.clip;
        const VideoInfo source{
            .width = clip.width, .height = clip.height, .format = pixelFormatOf(clipLayout)};
        const Converter converter(device_, source, pixelFormatOf(options_.clipLayout));
        VideoInfo video = converter.info();
        video.codec = peer_ ? "rawvideo" : "ffv1";
        video.layout = options_.clipLayout;
        Encoder encoder(device_, video, {peer_ ? decltype(options_.settings)() : options_.settings});
        std::vector<Packet> packets;
        for (const Bytes& pixels : makeClip(device_, clip)) {
            encoder.send(converter.convert(upload(device_, pixels, clip.width, clip.height, clipLayout)));
            encoder.flush();
            packets.push_back(encoder.receive().value());
        }
        fs::path file = folder_.path() / "clip.mkv";
        const fs::path raw = folder_.path() / "clip.raw";
        writeFile(peer_ ? raw : file, encoder.info(), packets, packets.size());
        result_.writer = peer_ ? result_.peer : "Vulcine";
        if (peer_) {
            // Left to itself FFmpeg writes few slices, which suit its GPU decoder no better than ours.
            const bool large = uint64_t{clip.width} * clip.height >= 3840 * 2160;
            peer_->run(Words{"-f", "rawvideo", "-pix_fmt", video.layout, "-s",
                             fmt::format("{}x{}", clip.width, clip.height), "-i", raw, "-c:v", "ffv1",
                             "-slices", large ? "1024" : "0"} +
                       peerSettings(options_, video.format) + Words{file});
        }
        if (!options_.keep.empty()) fs::copy_file(file, options_.keep);
        return file;
    }

    void load(const fs::path& file) {
        media::SourceOptions options{.tracks = false, .fallback = false};
        options.allocate = [device = device_](size_t size) { return device.allocate(size); };
        const auto source = media::openSource(file, options);
        result_.video = source->reel().video;
        while (packets_.size() < mostFrames && bytesOf(packets_) < mostBytes) {
            const auto packet = source->readVideo();
            if (!packet) break;
            packets_.push_back(*packet);
        }
        const VideoInfo& video = result_.video;
        if (peer_) {
            const fs::path copy = folder_.path() / (video.codec == "dpx"    ? "loop/%06d.dpx"
                                                    : video.codec == "ffv1" ? "loop.mkv"
                                                                            : "loop.nut");
            const size_t rounds =
                std::min(peerFileBytes / bytesOf(packets_), mostPeerFrames / packets_.size());
            writeFile(copy, video, packets_, packets_.size() * std::max<size_t>(rounds, 1));
            peerInput_ = inputOf(copy);
            expected_ = peer_->hashes(peerInput_, video.layout, packets_.size());
        } else {
            expected_ = hashAlone(video, packets_);
        }
    }

    std::string hashOf(const Frame& frame) const {
        return jobs::md5Of(download(device_, frame, result_.video.layout));
    }

    Words hashAlone(const VideoInfo& video, const std::vector<Packet>& packets) const {
        Decoder decoder(device_, video);
        Words hashes;
        for (const Packet& packet : packets) {
            decoder.send(packet);
            decoder.flush();
            hashes.push_back(hashOf(decoder.receive().value()));
        }
        return hashes;
    }

    void check(const char* job, const Words& hashes) const {
        if (hashes.empty() || !std::equal(hashes.begin(), hashes.end(), expected_.begin(),
                                          expected_.begin() + std::min(hashes.size(), expected_.size()))) {
            throw Error(fmt::format("the {} that was timed gave wrong pixels", job));
        }
    }

    std::vector<Frame> timeDecoding() {
        options_.onStage("decode, Vulcine");
        Decoder decoder(device_, result_.video);
        const auto [rate, frames] = steadyState<Frame>(decoder, packets_, options_.seconds);
        Words hashes;
        for (const Frame& frame : frames) hashes.push_back(hashOf(frame));
        check("decode", hashes);
        result_.measurements.push_back(
            {"decode", "Vulcine", rate, 1.0 * bytesOf(packets_) / packets_.size()});

        std::vector<double> latencies;
        std::optional<Frame> frame;
        for (const auto begun = Clock::now();
             latencies.size() < 3 || secondsSince(begun) < options_.seconds / 8;) {
            const auto start = Clock::now();
            decoder.send(packets_[0]);
            decoder.flush();
            frame = decoder.receive();
            latencies.push_back(secondsSince(start));
        }
        check("decode of one frame", {hashOf(frame.value())});
        std::ranges::sort(latencies);
        result_.measurements.push_back({"one frame", "Vulcine", 1 / latencies[latencies.size() / 2]});
        return frames;
    }

    void timeEncoding(const std::vector<Frame>& frames) {
        options_.onStage("encode, Vulcine");
        VideoInfo video = result_.video;
        video.codec = "ffv1";
        // The frames held here count against the budget too.
        const uint64_t held =
            frames.size() * layoutSize(defaultLayout(video.format), video.width, video.height);
        Encoder encoder(device_, video, {options_.settings, device_.memoryBudget() - held});
        const auto [rate, packets] = steadyState<Packet>(encoder, frames, options_.seconds);
        if (peer_) {
            writeFile(folder_.path() / "encoded.mkv", encoder.info(), packets, packets.size());
            check("encode",
                  peer_->hashes(inputOf(folder_.path() / "encoded.mkv"), video.layout, packets.size()));
        } else {
            check("encode", hashAlone(encoder.info(), packets));
        }
        result_.measurements.push_back({"encode", "Vulcine", rate, 1.0 * bytesOf(packets) / packets.size()});
    }

    /// The best of several ways to run the peer.
    void timePeer(const char* job, const char* coder, const std::vector<Words>& ways) {
        options_.onStage(fmt::format("{}, {}", job, coder));
        std::optional<double> best;
        for (const Words& way : ways) best = std::max(best, peer_->rate(way, options_.seconds));
        result_.measurements.push_back({job, coder, best});
    }

    void timePeerDecoding() {
        const Words input = Words{"-stream_loop", "-1"} + peerInput_;
        if (options_.peerCpu) timePeer("decode", "FFmpeg CPU", {input});
        if (!options_.peerVulkan) return;
        const auto onVulkan = [&](const char* threads) {
            return Words{"-init_hw_device",        "vulkan=vk", "-hwaccel", "vulkan", "-hwaccel_device", "vk",
                         "-hwaccel_output_format", "vulkan",    "-threads", threads} +
                   input + Words{"-vf", "format=vulkan"};
        };
        // With one thread it works on one frame at a time.
        timePeer("one frame", "FFmpeg Vulkan", {onVulkan("1")});
        const auto alone = result_.measurements.back().framesPerSecond;
        timePeer("decode", "FFmpeg Vulkan", {onVulkan("16")});
        auto& best = result_.measurements.back().framesPerSecond;
        best = std::max(best, alone);
    }

    void timePeerEncoding() {
        const std::string trim = fmt::format("trim=end_frame={}", packets_.size());
        const std::string loop = fmt::format("loop=-1:{}", packets_.size());
        const Words settings = peerSettings(options_, result_.video.format);
        if (options_.peerCpu) {
            timePeer("encode", "FFmpeg CPU",
                     {peerInput_ + Words{"-vf", trim + "," + loop, "-c:v", "ffv1"} + settings});
        }
        if (!options_.peerVulkan) return;
        const Words job = Words{"-init_hw_device", "vulkan=vk", "-filter_hw_device", "vk"} + peerInput_ +
                          Words{"-vf", trim + ",hwupload," + loop, "-c:v", "ffv1_vulkan"} + settings;
        timePeer("encode", "FFmpeg Vulkan",
                 {job + Words{"-async_depth", "1"}, job + Words{"-async_depth", "4"}});
    }

    Device device_;
    const Options& options_;
    media::TemporaryFolder folder_{fs::temp_directory_path()};
    std::optional<Peer> peer_;
    Words peerInput_;
    std::vector<Packet> packets_;
    Words expected_;  ///< The MD5 of each packet's picture.
    Result result_;
};

}  // namespace

Result run(const Device& device, const Options& options) {
    Result result = Bench(device, options).run();
    const auto order = [](const Measurement& row) {
        return row.job == "decode" ? 0 : row.job == "encode" ? 2 : 1;
    };
    std::ranges::stable_sort(result.measurements, {}, order);
    return result;
}

}  // namespace vulcine::bench
