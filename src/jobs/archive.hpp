#pragma once

// A folder to a Matroska file that gives back every byte, and the ways back. See docs/archive.md.

#include "archive/rebuild.hpp"
#include "jobs/job.hpp"

namespace vulcine::jobs {

/// What the three jobs share.
struct ArchiveOptions {
    media::fs::path archive;
    media::fs::path manifest;  ///< Where to write the files' hashes for `md5sum -c`. May be empty.
    bool overwrite = false;
    /// Called for each entry in turn, so that a list of any length need not be held.
    std::function<void(const archive::Outcome&)> onEntry;
};

/// A ProRes copy for viewing, made in the same read as the archive.
struct ProxyOptions {
    media::fs::path path;  ///< Empty for none.
    std::optional<PictureSize> size;
    std::string profile = "proxy";
};

struct StoreOptions : ArchiveOptions {
    media::fs::path folder;
    Rational frameRate;  ///< Replaces that of the headers.
    bool salvage = false;
    bool verify = true;
    ProxyOptions proxy;
};

struct RestoreOptions : ArchiveOptions {
    media::fs::path folder;
    media::FrameRange range;
    bool salvage = false;  ///< Write what can be made of a damaged file, as `NAME.damaged`.
};

struct ArchiveReport : Report {
    /// The strongest check that every file passed or failed.
    enum class Check { None, Decoding, Crcs, Hashes, SourceBytes };

    Check check = Check::None;
    bool isArchive = true;  ///< Unset for a plain FFV1 file.
    std::string program;    ///< What wrote the archive.
    std::optional<uint64_t> formatVersion;
    std::string folderName;
    std::vector<VideoInfo> videos;
    std::optional<Side> proxy;
    uint64_t archiveBytes = 0;
    uint64_t files = 0;  ///< Undamaged ones, without folders and links.
    uint64_t fileBytes = 0;
};

ArchiveReport store(const StoreOptions& options, const PendingDevice& device, const Progress& progress);

/// Goes on past damage, which the report lists. Only undamaged files get their names.
ArchiveReport restore(const RestoreOptions& options, const PendingDevice& device, const Progress& progress);

/// As `restore` with nothing written. Any other FFV1 file is checked by its slice CRCs.
ArchiveReport verify(const ArchiveOptions& options, const PendingDevice& device, const Progress& progress);

}  // namespace vulcine::jobs
