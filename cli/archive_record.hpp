#pragma once

// What `archive`, `restore` and `verify` say when they have ended.

#include "command.hpp"
#include "jobs/archive.hpp"

namespace vulcine::cli {

/// For `--json` it spools the list of files, which may be long.
class ArchiveRecord {
public:
    /// Sets `options.onEntry`. `folder` is empty for `verify`.
    ArchiveRecord(std::string command, jobs::ArchiveOptions& options, std::string folder,
                  const Globals& globals);

    /// Prints the summary or the JSON. `verdict` is the last line if there is damage. Returns the exit code.
    int conclude(const jobs::ArchiveReport& report, bool timings, const std::string& verdict);

private:
    void add(const archive::Outcome& outcome);
    void printSummary(const jobs::ArchiveReport& report) const;
    void printRecord(const jobs::ArchiveReport& report, bool timings) const;

    std::string command_;
    std::string archive_;
    std::string folder_;
    const Globals& globals_;
    std::string started_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> entries_{nullptr, nullptr};
    bool first_ = true;
};

}  // namespace vulcine::cli
