#pragma once

#include "jobs/job.hpp"

namespace vulcine::jobs {

struct Demo {
    Report encode;
    Report decode;
};

/// Writes a short DPX reel in a temporary folder, converts it to FFV1 and back, and compares the files.
/// Throws Error if any differs.
Demo demo(const PendingDevice& device);

}  // namespace vulcine::jobs
