#pragma once

#include "jobs/job.hpp"

namespace vulcine::jobs {

/// In hexadecimal.
std::string md5Of(const Bytes& bytes);

/// A line of FFmpeg's framemd5 format.
struct FrameHash {
    int64_t time = 0;  ///< In frame periods, like the duration.
    int64_t duration = 0;
    size_t size = 0;
    std::string md5;

    std::string line() const;
};

struct HashListener {
    /// Gets the comment lines that start a framemd5 file.
    std::function<void(const std::string&)> header;
    std::function<void(const FrameHash&)> frame;
};

/// Hashes every frame's pixels, in the layout to which FFmpeg decodes them unless another is chosen.
Report hash(Input input, const PendingDevice& device, const HashListener& listener,
            const Progress& progress = {});

}  // namespace vulcine::jobs
