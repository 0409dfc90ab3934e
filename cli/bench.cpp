#include "bench/bench.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/peer_codecs.hpp"
#include "codec_settings.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace vulcine::cli {
namespace {

double parseAmount(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != 0 || !(value >= 0 && value <= 3600)) {
        throw UsageError(fmt::format("'{}' is not a number from 0 to 3600", text));
    }
    return value;
}

Json toJson(const bench::Result& result, const Device& device) {
    Json rows = Json::array();
    for (const bench::Measurement& row : result.measurements) {
        rows.push_back({{"job", row.job}, {"coder", row.coder}, {"fps", nullptr}});
        if (row.framesPerSecond) rows.back()["fps"] = *row.framesPerSecond;
        if (row.bytesPerFrame) rows.back()["bytes_per_frame"] = *row.bytesPerFrame;
        if (row.psnr) rows.back()["psnr"] = *row.psnr;
    }
    Json json{{"ok", true}, {"checked_by", result.checkedBy}, {"measurements", rows}};
    json["device"] = cli::toJson(device.info());
    json["peak_gpu_memory"] = device.peakMemory();
    json["video"] = cli::toJson(result.video);
    return json;
}

void print(const bench::Result& result, const Device& device) {
    const VideoInfo& video = result.video;
    std::string about = fmt::format("{} {}x{} {}", video.codec, video.width, video.height, video.layout);
    if (video.details.contains("slices")) about += fmt::format(", {} slices", video.details.at("slices"));
    if (video.details.contains("tiles")) about += fmt::format(", tiles: {}", video.details.at("tiles"));
    if (!result.writer.empty()) about += ", written by " + result.writer;
    printTable(stdout,
               {{"device", fmt::format("{}, {} at most", device.info().name, byteText(device.peakMemory()))},
                {"video", about},
                {"checked by", result.checkedBy}});

    std::vector<std::vector<std::string>> rows{
        {"job", "coder", "fps", "ms", "a frame", "PSNR", "Vulcine's lead"}};
    double ours = 0;
    for (const bench::Measurement& row : result.measurements) {
        if (!row.framesPerSecond) {
            rows.push_back({row.job, row.coder, "cannot"});
            continue;
        }
        const double rate = *row.framesPerSecond;
        if (row.coder == "Vulcine") ours = rate;
        rows.push_back({row.job, row.coder, fmt::format("{:.1f}", rate), fmt::format("{:.2f}", 1000 / rate),
                        row.bytesPerFrame ? fmt::format("{:.3f} MB", *row.bytesPerFrame / 1e6) : "",
                        row.psnr ? fmt::format("{:.2f} dB", *row.psnr) : "",
                        row.coder == "Vulcine" ? "" : fmt::format("{:.1f}x", ours / rate)});
    }
    printLine(stdout, "");
    printTable(stdout, rows);
    std::vector<std::vector<std::string>> stages;
    for (const StageTiming& stage : device.timings()) {
        stages.push_back({stage.stage, fmt::format("{:.3f} s", stage.seconds),
                          fmt::format("{} runs", stage.runs),
                          fmt::format("{:.3f} ms each", 1000 * stage.seconds / stage.runs)});
    }
    if (!stages.empty()) printLine(stdout, "");
    printTable(stdout, stages);
}

class Bench : public Command {
public:
    Bench() : Command("bench", "Time decoding and encoding, beside FFmpeg, and check the results") {
        const auto setSize = [this](const std::string& text) {
            std::tie(job_.clip.width, job_.clip.height) = parsePictureSize(text);
        };
        options = {
            {"FILE", "", "The video whose first frames are timed (default: the benchmark clip)",
             store(job_.file)},
            {"--ffmpeg", "PROGRAM", "An ffmpeg to time on the same frames, and to check against",
             store(job_.ffmpeg)},
            {"--no-ffmpeg-cpu", "", "Do not time its CPU codecs", &noCpu_},
            {"--no-ffmpeg-vulkan", "", "Do not time its Vulkan codecs", &noVulkan_},
            {"--codec", "NAME", "The codec to encode (default: the file's if that is lossy, or else ffv1)",
             [this](const std::string& text) {
                 if (!bench::isTimedEncoder(text))
                     throw UsageError("no encoder named '" + text + "' is timed");
                 job_.codec = text;
             }},
            {"--reduce", "N", "Decode at 1/2, 1/4 or 1/8 of the size",
             [this](const std::string& text) {
                 job_.reduction = std::min<int64_t>(parseCount(text), UINT32_MAX);
             }},
            {"--timings", "", "Show the time that each stage took on the device", &timings_},
            {"--no-decode", "", "Time only encoding", &noDecode_},
            {"--no-encode", "", "Time only decoding", &noEncode_},
            {"--seconds", "S", "The length of each measurement (default: 2)",
             [this](const std::string& text) { job_.seconds = parseAmount(text); }},
            {"--size", "WxH", "The clip's size (default: 3840x2160)", setSize},
            {"--pix-fmt", "FORMAT", "The clip's format (default: gbrp10le)", store(job_.clipLayout)},
            {"--pictures", "FOLDER", "PNG photographs to make the clip from", store(job_.clip.pictures)},
            {"--grain", "SHARE", "The clip's grain as a share of full scale (default: 0.006)",
             [this](const std::string& text) { job_.clip.grain = parseAmount(text); }},
            {"--keep", "FILE", "Keep the clip", store(job_.keep)},
        };
        addCodecSettings(options, job_.settings);
    }

    int run(const Globals& globals) override {
        DeviceOptions wanted = globals.device;
        wanted.timings = timings_;
        const Device device(wanted);
        job_.peerCpu = !noCpu_;
        job_.peerVulkan = !noVulkan_ && device.info().kind != DeviceInfo::Kind::Cpu;
        job_.decode = !noDecode_;
        job_.encode = !noEncode_;
        if (!globals.quiet)
            job_.onStage = [](const std::string& name) { printLine(stderr, "timing " + name); };
        const bench::Result result = bench::run(device, job_);
        if (globals.json) {
            printJson(stdout, toJson(result, device));
        } else {
            print(result, device);
        }
        return 0;
    }

private:
    bench::Options job_;
    bool noCpu_ = false;
    bool noVulkan_ = false;
    bool noDecode_ = false;
    bool noEncode_ = false;
    bool timings_ = false;
};

}  // namespace

std::unique_ptr<Command> makeBench() {
    return std::make_unique<Bench>();
}

}  // namespace vulcine::cli
