#pragma once

#include <chrono>

#include "jobs/archive.hpp"
#include "media/staging.hpp"

namespace vulcine::jobs {

/// Keeps the books of a job on an archive: its counts, its damage and its manifest.
class Ledger {
public:
    Ledger(const ArchiveOptions& options, media::Journal& journal);

    void add(const archive::Outcome& outcome);
    uint64_t entries() const { return entries_; }
    uint64_t files() const { return report_.files; }
    bool allHashed() const { return allHashed_; }

    /// Gives the manifest its name. Call it once all else has succeeded.
    void commit();

    /// `catalog` is null for a plain FFV1 file.
    ArchiveReport report(const Device& device, const archive::Catalog* catalog) const;

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    const ArchiveOptions& options_;
    media::Journal& journal_;
    std::optional<media::Staging> staging_;
    std::optional<media::File> manifest_;
    ArchiveReport report_;
    uint64_t entries_ = 0;
    bool allHashed_ = true;
};

}  // namespace vulcine::jobs
