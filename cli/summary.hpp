#pragma once

// What is said when a job has ended.

#include "command.hpp"
#include "console.hpp"
#include "jobs/job.hpp"

namespace vulcine::cli {

Json toJson(const DeviceInfo& device);
Json toJson(const VideoInfo& video);
Json toJson(const jobs::Report::Side& side);
Json toJson(const jobs::Report& report, bool timings);

/// Its name, format and size, for a row of a summary.
std::string outputText(const jobs::Report::Side& output);

/// On standard error.
void printTimings(const jobs::Report& report);

/// Prints on standard error the summary, unless it is not wanted, then timings and damage.
/// Returns the exit code.
int conclude(const jobs::Report& report, const Globals& globals, bool timings);

/// Prints a failure on standard error, and in JSON on `json` unless that is null.
void printFailure(const std::exception& error, std::FILE* json);

}  // namespace vulcine::cli
