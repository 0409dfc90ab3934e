#pragma once

// Times the codecs on a file, beside FFmpeg on the same file, and checks what they made.

#include <functional>
#include <map>
#include <optional>

#include "bench/clip.hpp"

namespace vulcine::bench {

struct Options {
    std::filesystem::path file;  ///< Empty for the benchmark clip.
    ClipOptions clip;
    std::string clipLayout = "gbrp10le";
    std::filesystem::path keep;  ///< Where to keep the clip's file.
    std::string codec;           ///< To encode. Empty for the file's if that is lossy, or else FFV1.
    std::map<std::string, std::string> settings;  ///< Of the encoders.
    uint32_t reduction = 1;                       ///< Of our decoder.
    std::string ffmpeg;                           ///< Empty for no peer.
    bool peerCpu = true;                          ///< Whether to time the peer's CPU codecs.
    bool peerVulkan = true;
    bool decode = true;
    bool encode = true;
    std::function<void(const std::string&)> onStage = [](const std::string& /*name*/) {};
    double seconds = 2;  ///< For each measurement.
};

struct Measurement {
    std::string job;  ///< `decode`, `one frame`, `encode` or `encode one`.
    std::string coder;
    std::optional<double> framesPerSecond;  ///< No value where the peer cannot do the job.
    std::optional<double> bytesPerFrame;
    std::optional<double> psnr;  ///< Of a lossy encoder, in dB over all samples.
};

struct Result {
    VideoInfo video;
    std::string writer;  ///< Who encoded the clip. Empty for a given file.
    std::string peer;
    std::string checkedBy;
    std::vector<Measurement> measurements;
};

/// Throws Error if any output that was timed is wrong.
Result run(const Device& device, const Options& options);

}  // namespace vulcine::bench
