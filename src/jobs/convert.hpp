#pragma once

#include <map>

#include "jobs/job.hpp"

namespace vulcine::jobs {

struct ConvertOptions {
    Input input;
    media::fs::path output;
    std::string codec;  ///< Empty for the one that the output's name implies.
    std::map<std::string, std::string> settings;
    std::optional<int64_t> startNumber;
    bool overwrite = false;
};

/// Throws media::FaultError for damage, unless it salvages.
Report convert(const ConvertOptions& options, const PendingDevice& device, const Progress& progress = {});

}  // namespace vulcine::jobs
