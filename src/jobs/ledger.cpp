#include "jobs/ledger.hpp"

namespace vulcine::jobs {
namespace {

/// md5sum marks with a backslash each line whose name has escapes, and takes `-` for standard input.
std::string manifestLine(const archive::Md5& md5, const std::string& name) {
    std::string escaped;
    for (const char c : name)
        escaped += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : c == '\r' ? "\\r" : std::string(1, c);
    return (escaped != name ? "\\" : "") + archive::hexOf(md5) + "  " + (name == "-" ? "./-" : escaped) +
           '\n';
}

}  // namespace

Ledger::Ledger(const ArchiveOptions& options, media::Journal& journal)
    : options_(options), journal_(journal) {
    const media::fs::path& path = options.manifest;
    if (path.empty()) return;
    if (weakly_canonical(absolute(path)) == weakly_canonical(absolute(options.archive))) {
        throw UsageError("the manifest needs another name than the archive");
    }
    staging_.emplace(path.parent_path(), options.overwrite, nullptr);
    staging_->checkFree(path.filename());
    manifest_.emplace(staging_->create(path.filename()));
}

void Ledger::add(const archive::Outcome& outcome) {
    const archive::Entry& entry = outcome.entry;
    journal_.report(outcome.faults);
    ++entries_;
    allHashed_ = allHashed_ && outcome.hashRecorded;
    if (entry.kind == archive::Kind::Frame) ++report_.frames;
    if (entry.md5 && outcome.faults.empty()) {
        ++report_.files;
        report_.fileBytes += entry.size.value_or(0);
    }
    if (manifest_ && entry.md5) manifest_->write(archive::viewOf(manifestLine(*entry.md5, entry.name)));
    if (options_.onEntry) options_.onEntry(outcome);
}

void Ledger::commit() {
    if (!staging_ || !manifest_) return;
    manifest_->sync();
    manifest_->close();
    staging_->commit();
}

ArchiveReport Ledger::report(const Device& device, const archive::Catalog* catalog) const {
    ArchiveReport report = report_;
    report.device = device.info();
    report.peakMemory = device.peakMemory();
    report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    report.notes = journal_.notes();
    report.faults = journal_.faults();
    report.deviceTimings = device.timings();
    report.hostTimings = journal_.timings();
    report.archiveBytes = file_size(options_.archive);
    report.isArchive = catalog != nullptr;
    if (catalog != nullptr) {
        report.program = catalog->program;
        report.formatVersion = catalog->formatVersion;
        report.folderName = catalog->folder;
    }
    return report;
}

}  // namespace vulcine::jobs
