#pragma once

#include "jobs/job.hpp"

namespace vulcine::jobs {

struct Probe {
    media::Reel reel;
    std::vector<std::string> notes;
};

/// Describes an input from its headers and first frame. Needs no device.
Probe probe(const Input& input);

}  // namespace vulcine::jobs
