#include "bench/bench.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/circulate.hpp"
#include "bench/peer_codecs.hpp"
#include "jobs/hash.hpp"
#include "media/file.hpp"
#include "media/sink.hpp"
#include "media/source.hpp"
#include "media/temporary_folder.hpp"

namespace vulcine::bench {
namespace {

namespace fs = std::filesystem;

/// Of everything that is encoded, which gives a bit rate its meaning.
constexpr Rational frameRate{25, 1};

/// This much of a file is looped.
constexpr size_t mostFrames = 24;
constexpr size_t mostBytes = 400 << 20;

/// FFmpeg empties its pipeline whenever it loops, so it is given the frames repeated to this size.
constexpr size_t peerFileBytes = size_t{2} << 30;
constexpr size_t mostPeerFrames = 2400;

/// Two decoders of a lossy codec agree at least this well, and no encoder does worse than that, in dB.
constexpr double leastAgreement = 60;
constexpr double leastQuality = 15;
/// FFmpeg's CPU decoder of ProRes RAW is biased by a quantiser step.
constexpr double leastRawAgreement = 45;

size_t bytesOf(const std::vector<Packet>& packets) {
    size_t bytes = 0;
    for (const Packet& packet : packets) bytes += packet.data.size();
    return bytes;
}

uint64_t bitrateOf(const std::vector<Packet>& packets) {
    return 8 * bytesOf(packets) * frameRate.num / packets.size();
}

/// Writes `count` frames, repeating the packets as need be.
void writeFile(const fs::path& path, VideoInfo video, const std::vector<Packet>& packets, size_t count) {
    video.frameRate = frameRate;
    const auto sink = media::openSink(media::Target(path, video.codec),
                                      {.video = video, .timeBase = media::inverse(frameRate)});
    for (size_t frame = 0; frame < count; ++frame) {
        sink->write(Packet{renumbered(video.codec, packets[frame % packets.size()].data, frame),
                           static_cast<int64_t>(frame), 1});
    }
    sink->finish();
}

/// Of pictures in a planar layout of two-byte samples.
double psnrOf(const std::vector<Bytes>& pictures, const std::vector<Bytes>& sources, uint32_t depth) {
    double error = 0;
    double samples = 0;
    for (size_t number = 0; number < pictures.size(); ++number) {
        const auto* first = reinterpret_cast<const uint16_t*>(pictures[number].data());
        const auto* second = reinterpret_cast<const uint16_t*>(sources.at(number).data());
        const size_t count = pictures[number].size() / 2;
        int64_t sum = 0;
        for (size_t i = 0; i < count; ++i) sum += int64_t{first[i] - second[i]} * (first[i] - second[i]);
        error += static_cast<double>(sum);
        samples += static_cast<double>(count);
    }
    return 20 * std::log10((1 << depth) - 1) - 10 * std::log10(std::max(error, 1.0) / samples);
}

Words hashesOf(const std::vector<Bytes>& pictures) {
    Words hashes;
    for (const Bytes& picture : pictures) hashes.push_back(jobs::md5Of(picture));
    return hashes;
}

void require(bool right, const char* job) {
    if (!right) throw Error(fmt::format("the {} that was timed gave wrong pixels", job));
}

class Bench {
public:
    Bench(Device device, const Options& options) : device_(std::move(device)), options_(options) {
        if (!options.ffmpeg.empty()) result_.peer = peer_.emplace(options.ffmpeg).version();
        result_.checkedBy = peer_ ? result_.peer : "Vulcine's decoder, a frame at a time";
    }

    Result run() {
        load(options_.file.empty() ? writeClip() : options_.file);
        if (options_.decode) timeDecoding();
        if (options_.decode && peer_) timePeerDecoding();
        if (options_.encode) timeEncoding();
        return result_;
    }

private:
    /// A decoder is timed on another encoder's file where there is one.
    fs::path writeClip() {
        const ClipOptions& clip = options_.clip;
        const std::string codec = options_.codec.empty() ? "ffv1" : options_.codec;
        const VideoInfo source{.width = clip.width,
                               .height = clip.height,
                               .format = pixelFormatOf(clipLayout),
                               .frameRate = frameRate};
        const auto [format, range] =
            nearestEncodable(codec, pixelFormatOf(options_.clipLayout), options_.settings);
        const Converter converter(device_, source, format, range);
        VideoInfo video = converter.info();
        video.codec = codec;
        Encoder encoder(device_, video, {options_.settings});
        std::vector<Frame> frames;
        for (const Bytes& pixels : makeClip(device_, clip))
            frames.push_back(converter.convert(upload(device_, pixels, clip.width, clip.height, clipLayout)));
        const auto encodeAlone = [&](const Frame& frame) {
            encoder.send(frame);
            encoder.flush();
            return encoder.receive().value();
        };
        std::vector<Packet> packets{encodeAlone(frames[0])};

        // Left to itself FFmpeg writes few slices, which suit its GPU decoder no better than ours.
        Settings settings = options_.settings;
        if (uint64_t{clip.width} * clip.height >= 3840 * 2160) settings.emplace("slices", "1024");
        const auto writer =
            peer_ ? peerEncoderFor(encoder.info(), settings, bitrateOf(packets)) : std::nullopt;
        result_.writer = writer ? result_.peer : "Vulcine";
        fs::path file = folder_.path() / ("clip" + extensionFor(codec));
        if (writer) {
            writeWithPeer(file, video, frames, *writer);
        } else {
            while (packets.size() < frames.size()) packets.push_back(encodeAlone(frames[packets.size()]));
            writeFile(file, encoder.info(), packets, packets.size());
        }
        if (!options_.keep.empty()) fs::copy_file(file, options_.keep);
        return file;
    }

    void writeWithPeer(const fs::path& file, VideoInfo video, const std::vector<Frame>& frames,
                       const PeerEncoder& writer) const {
        std::vector<Packet> pictures;
        for (const Bytes& picture : picturesOf(frames, video.layout)) pictures.push_back({picture});
        const fs::path raw = folder_.path() / "clip.raw";
        video.codec = "rawvideo";
        writeFile(raw, video, pictures, pictures.size());
        peer_->run(Words{"-f", "rawvideo", "-pix_fmt", video.layout, "-s",
                         fmt::format("{}x{}", video.width, video.height), "-i", raw, "-c:v", writer.name} +
                   writer.settings + Words{file});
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
        if (!peer_) return;
        const VideoInfo& video = result_.video;
        const fs::path copy =
            folder_.path() / ((video.codec == "dpx" ? "loop/%06d" : "loop") + extensionFor(video.codec));
        const size_t rounds =
            options_.decode ? std::min(peerFileBytes / bytesOf(packets_), mostPeerFrames / packets_.size())
                            : 1;
        const size_t count = packets_.size() * std::max<size_t>(rounds, 1);
        if (hasEncoder(video.codec)) {
            writeFile(copy, video, packets_, count);
        } else {
            peer_->run({"-stream_loop", "-1", "-i", file, "-map", "0:v:0", "-c", "copy", "-frames:v",
                        std::to_string(count), copy});
        }
        peerInput_ = inputOf(copy);
    }

    std::vector<Frame> decodeAlone(const VideoInfo& video, const std::vector<Packet>& packets,
                                   uint32_t reduction = 1) const {
        Decoder decoder(device_, video, {.reduction = reduction});
        std::vector<Frame> frames;
        for (const Packet& packet : packets) {
            decoder.send(packet);
            decoder.flush();
            frames.push_back(decoder.receive().value());
        }
        return frames;
    }

    /// In ordinary memory, since pinned memory is scarce.
    std::vector<Bytes> picturesOf(const std::vector<Frame>& frames, const std::string& layout) const {
        std::vector<Bytes> pictures;
        for (const Frame& frame : frames) {
            const Bytes pinned = download(device_, frame, layout);
            std::ranges::copy(pinned, pictures.emplace_back(pinned.size()).data());
        }
        return pictures;
    }

    std::vector<Bytes> peerPictures(const Words& input, const VideoInfo& video) const {
        const fs::path path = folder_.path() / "pictures.raw";
        peer_->run(input + Words{"-map", "0:v:0", "-frames:v", std::to_string(packets_.size()), "-fps_mode",
                                 "passthrough", "-pix_fmt", video.layout, "-f", "rawvideo", path});
        const media::File file(path, O_RDONLY, path);
        fs::remove(path);
        const size_t size = layoutSize(video.layout, video.width, video.height);
        std::vector<Bytes> pictures;
        for (size_t number = 0; number < packets_.size(); ++number)
            file.readAt(number * size, pictures.emplace_back(size));
        return pictures;
    }

    void checkDecoded(const std::vector<Frame>& frames) const {
        const VideoInfo& video = result_.video;
        const std::vector<Bytes> pictures = picturesOf(frames, video.layout);
        const bool exactPeer = peer_ && decodesExactly(video.codec);
        require(hashesOf(pictures) ==
                    (exactPeer ? peer_->hashes(peerInput_, video.layout, packets_.size())
                               : hashesOf(picturesOf(decodeAlone(video, packets_, options_.reduction),
                                                     video.layout))),
                "decode");
        if (!peer_ || exactPeer || options_.reduction != 1) return;
        const double least = video.codec == "prores_raw" ? leastRawAgreement : leastAgreement;
        require(psnrOf(pictures, peerPictures(peerInput_, video), video.format.depth) >= least, "decode");
    }

    void timeDecoding() {
        options_.onStage("decode, Vulcine");
        Decoder decoder(device_, result_.video, {.reduction = options_.reduction});
        const auto [rate, frames] = steadyState<Frame>(decoder, packets_, options_.seconds);
        result_.measurements.push_back(
            {"decode", "Vulcine", rate, 1.0 * bytesOf(packets_) / packets_.size()});

        const auto [alone, frame] = oneAtATime<Frame>(decoder, packets_[0], options_.seconds / 8);
        result_.measurements.push_back({"one frame", "Vulcine", alone});

        checkDecoded(frames);
        const Words both = hashesOf(picturesOf({frames.at(0), frame.at(0)}, result_.video.layout));
        require(both[0] == both[1], "decode of one frame");
    }

    void timeEncoding() {
        options_.onStage("encode, Vulcine");
        const std::vector<Frame> frames = decodeAlone(result_.video, packets_);
        VideoInfo video = result_.video;
        video.codec = !options_.codec.empty()       ? options_.codec
                      : isTimedEncoder(video.codec) ? video.codec
                                                    : "ffv1";
        video.frameRate = frameRate;
        // The frames held here count against the budget too.
        const uint64_t held =
            frames.size() * layoutSize(defaultLayout(video.format), video.width, video.height);
        if (held >= device_.memoryBudget())
            throw Error("the frames to encode fill the GPU memory that may be used");
        Encoder encoder(device_, video, {options_.settings, device_.memoryBudget() - held});
        const auto [rate, packets] = steadyState<Packet>(encoder, frames, options_.seconds);
        result_.measurements.push_back({"encode", "Vulcine", rate, 1.0 * bytesOf(packets) / packets.size()});
        const auto [alone, packet] = oneAtATime<Packet>(encoder, frames[0], options_.seconds / 8);

        const VideoInfo& encoded = encoder.info();
        const Converter asDecoded(device_, video, encoded.format);
        std::vector<Bytes> sources;
        sources.reserve(frames.size());
        for (const Frame& frame : frames)
            sources.push_back(picturesOf({asDecoded.convert(frame)}, encoded.layout)[0]);
        checkEncoded(encoded, packets, sources);
        const auto rival =
            peer_ ? peerEncoderFor(encoded, options_.settings, bitrateOf(packets)) : std::nullopt;
        if (rival) timePeerEncoding(*rival, encoded, sources);
        result_.measurements.push_back({"encode one", "Vulcine", alone});
        require(hashesOf(picturesOf(decodeAlone(encoded, packet), encoded.layout)) ==
                    hashesOf(picturesOf(decodeAlone(encoded, {packets[0]}), encoded.layout)),
                "encode of one frame");
    }

    void checkEncoded(const VideoInfo& encoded, const std::vector<Packet>& packets,
                      const std::vector<Bytes>& sources) {
        const fs::path file = folder_.path() / ("encoded" + extensionFor(encoded.codec));
        if (peer_) writeFile(file, encoded, packets, packets.size());
        const auto pictures = peer_ ? peerPictures(inputOf(file), encoded)
                                    : picturesOf(decodeAlone(encoded, packets), encoded.layout);
        if (!isLossy(encoded.codec))
            return require(std::ranges::equal(pictures, sources, std::ranges::equal), "encode");
        if (peer_ && decodesExactly(encoded.codec))
            require(hashesOf(pictures) == hashesOf(picturesOf(decodeAlone(encoded, packets), encoded.layout)),
                    "encode");
        result_.measurements.back().psnr = psnrOf(pictures, sources, encoded.format.depth);
        require(result_.measurements.back().psnr >= leastQuality, "encode");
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

    void timePeerEncoding(const PeerEncoder& encoder, const VideoInfo& encoded,
                          const std::vector<Bytes>& sources) {
        const std::string trim = fmt::format("trim=end_frame={},format={},", packets_.size(), encoder.layout);
        const std::string loop = fmt::format("loop=-1:{}", packets_.size());
        if (options_.peerCpu) {
            const Words job = peerInput_ + Words{"-vf", trim + loop, "-c:v", encoder.name} + encoder.settings;
            timePeer("encode", "FFmpeg CPU", {job});
            ratePeerQuality(job, encoded, sources);
        }
        if (!options_.peerVulkan || !encoder.onVulkan) return;
        const Words job = Words{"-init_hw_device", "vulkan=vk", "-filter_hw_device", "vk"} + peerInput_ +
                          Words{"-vf", trim + "hwupload," + loop, "-c:v", encoder.name + "_vulkan"} +
                          encoder.settings;
        timePeer("encode", "FFmpeg Vulkan",
                 {job + Words{"-async_depth", "1"}, job + Words{"-async_depth", "4"}});
        ratePeerQuality(job, encoded, sources);
    }

    /// Adds size and PSNR to the last measurement, where it is of a lossy encoder.
    void ratePeerQuality(const Words& job, const VideoInfo& encoded, const std::vector<Bytes>& sources) {
        Measurement& row = result_.measurements.back();
        if (!isLossy(encoded.codec) || !row.framesPerSecond) return;
        const fs::path file = folder_.path() / ("peer" + extensionFor(encoded.codec));
        peer_->run(job + Words{"-y", "-an", "-frames:v", std::to_string(sources.size()), file});
        row.bytesPerFrame = static_cast<double>(fs::file_size(file)) / static_cast<double>(sources.size());
        row.psnr = psnrOf(peerPictures(inputOf(file), encoded), sources, encoded.format.depth);
    }

    Device device_;
    const Options& options_;
    media::TemporaryFolder folder_{fs::temp_directory_path()};
    std::optional<Peer> peer_;
    Words peerInput_;
    std::vector<Packet> packets_;
    Result result_;
};

}  // namespace

Result run(const Device& device, const Options& options) {
    Result result = Bench(device, options).run();
    const Words jobs{"decode", "one frame", "encode", "encode one"};
    std::ranges::stable_sort(result.measurements, {},
                             [&](const Measurement& row) { return std::ranges::find(jobs, row.job); });
    return result;
}

}  // namespace vulcine::bench
