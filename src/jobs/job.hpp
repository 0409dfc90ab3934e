#pragma once

// What all jobs take and give.

#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "media/source.hpp"
#include "vulcine/device.hpp"

namespace vulcine::jobs {

/// A device that may still be opening.
using PendingDevice = std::shared_future<Device>;

/// Starts to open a device on another thread.
PendingDevice openDevice(const DeviceOptions& options);

/// Called after each frame, with the number expected in all if that is known.
using Progress = std::function<void(int64_t done, std::optional<int64_t> total)>;

/// Width and height.
using PictureSize = std::pair<uint32_t, uint32_t>;

/// What the user asks of the frames. Whatever is left empty stays as it is.
struct Wishes {
    std::string layout;
    std::optional<PictureSize> size;
};

struct Input {
    media::fs::path path;
    /// The job supplies the allocator and the journal.
    media::SourceOptions source;
    /// Carry on past damage, and list it in the report.
    bool salvage = false;
    /// As `DecoderOptions::reduction`.
    uint32_t reduction = 1;
    /// As `DecoderOptions::region`.
    std::optional<Rectangle> region;
    Wishes wishes;
};

struct Report {
    /// One end of the job.
    struct Side {
        std::string name;
        VideoInfo video;
        bool fallback = false;  ///< Whether libavcodec did the coding, and not the device.
        uint64_t bytes = 0;
    };

    DeviceInfo device;
    uint64_t peakMemory = 0;
    Side input;  ///< Its bytes are those of the video packets that reached the device.
    std::optional<Side> output;
    int64_t frames = 0;
    double seconds = 0;
    std::vector<std::string> notes;
    std::vector<media::Fault> faults;
    std::vector<StageTiming> deviceTimings;
    std::vector<StageTiming> hostTimings;
};

}  // namespace vulcine::jobs
