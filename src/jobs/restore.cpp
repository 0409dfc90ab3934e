// Restoring and verifying, which differ only in whether files are written.

#include <fcntl.h>

#include <algorithm>

#include <fmt/core.h>

#include "jobs/archive.hpp"
#include "jobs/ledger.hpp"
#include "vulcine/decoder.hpp"

namespace vulcine::jobs {
namespace {

using namespace archive;
using Check = ArchiveReport::Check;

media::File openArchive(const fs::path& path) {
    media::File file(path, O_RDONLY | O_NONBLOCK, path);
    if (!file.size()) throw UsageError(path.string() + " is no ordinary file");
    return file;
}

std::unique_ptr<Catalog> catalogOf(const media::File& file, media::Journal& journal, bool search) {
    try {
        return openCatalog(file, journal, search);
    } catch (const DataError& error) {
        throw DataError(file.name() + ": " + error.what());
    }
}

/// The manifest's path as seen from the folder.
fs::path manifestName(const RestoreOptions& options) {
    if (options.manifest.empty()) return {};
    const fs::path path = fs::weakly_canonical(fs::absolute(options.manifest).parent_path());
    return (path / options.manifest.filename())
        .lexically_relative(fs::weakly_canonical(fs::absolute(options.folder)));
}

Check crcsOf(const std::vector<VideoInfo>& videos) {
    const auto hasCrcs = [](const VideoInfo& video) { return video.details.at("slice CRCs") == "yes"; };
    return std::ranges::all_of(videos, hasCrcs) ? Check::Crcs : Check::Decoding;
}

/// Returns the videos that were decoded.
std::vector<VideoInfo> rebuildAll(Catalog& catalog, RebuildContext context, Ledger& ledger,
                                  const Progress& progress) {
    const auto total = context.range.isWhole() ? std::optional<int64_t>(catalog.size()) : std::nullopt;
    context.onOutcome = [&](const Outcome& outcome) {
        ledger.add(outcome);
        if (progress) progress(static_cast<int64_t>(ledger.entries()), total);
    };
    std::vector<VideoInfo> videos = rebuild(catalog, context);
    if (context.range.isWhole()) catalog.checkContainer();
    if (!ledger.allHashed()) context.journal.note("the archive has no hashes to check its files against");
    return videos;
}

ArchiveReport reportOn(const Catalog& catalog, const Ledger& ledger, const Device& device,
                       const std::vector<VideoInfo>& videos) {
    ArchiveReport report = ledger.report(device, &catalog);
    report.videos = videos;
    report.check = ledger.allHashed() ? Check::Hashes : crcsOf(videos);
    return report;
}

ArchiveReport verifyVideo(const ArchiveOptions& options, const Device& device,
                          const std::shared_ptr<media::Journal>& journal, const Ledger& ledger,
                          const Progress& progress) {
    if (!options.manifest.empty())
        throw UsageError(options.archive.string() + " is no archive, and has no files to list");
    media::SourceOptions reading{.tracks = false};
    reading.allocate = [device](size_t size) { return device.allocate(size); };
    reading.journal = journal;
    const auto source = media::openSource(options.archive, reading);
    const media::Reel& reel = source->reel();
    if (reel.video.codec != "ffv1")
        throw Error(reel.name + " is neither an archive nor FFV1, and has no checksums");

    Decoder decoder(device, reel.video, {.salvage = true});
    std::deque<media::VideoPacket> sent;
    int64_t frames = 0;
    const auto judge = [&](const Frame& frame) {
        const media::VideoPacket origin = std::move(sent.front());
        sent.pop_front();
        for (const Damage& damage :
             origin.damage.empty() ? frame.damage : std::vector<Damage>{{{}, origin.damage}}) {
            journal->report(media::Fault{origin.file, origin.index, damage.slice, damage.cause});
        }
        ++frames;
        if (progress) progress(frames, reel.frameCount);
    };
    while (auto item = source->read()) {
        auto& video = std::get<media::VideoPacket>(*item);
        decoder.send(std::exchange(video.packet, {}));
        sent.push_back(std::move(video));
        if (const auto frame = decoder.receive()) judge(*frame);
    }
    decoder.flush();
    while (const auto frame = decoder.receive()) judge(*frame);

    ArchiveReport report = ledger.report(device, nullptr);
    report.frames = frames;
    report.videos = {reel.video};
    report.check = crcsOf(report.videos);
    return report;
}

}  // namespace

ArchiveReport restore(const RestoreOptions& options, const PendingDevice& device, const Progress& progress) {
    media::Journal journal(true);
    const media::File file = openArchive(options.archive);
    const auto catalog = catalogOf(file, journal, true);
    if (!catalog)
        throw Error(file.name() +
                    " holds no reversibility data; `convert` gives the pictures of a plain video");
    // The manifest may lie within the folder, which it then creates.
    Ledger ledger(options, journal);
    Destination destination(options.folder, options.overwrite, options.archive);
    const fs::path manifest = manifestName(options);

    const RebuildContext context{device.get(), file, journal, &destination, options.salvage, options.range};
    for (uint64_t number = 0; destination.exists() && number < catalog->size(); ++number) {
        const auto entry = catalog->entry(number);
        if (!entry || !context.wants(*entry)) continue;
        if (entry->name == manifest) throw UsageError("the manifest needs another name than a restored file");
        destination.checkFree(entry->name, entry->kind == Kind::Folder);
    }
    const std::vector<VideoInfo> videos = rebuildAll(*catalog, context, ledger, progress);
    if (ledger.entries() == 0) {
        if (!journal.faults().empty()) throw media::FaultError(journal.faults());
        throw UsageError(fmt::format("{} has no frame in that range", file.name()));
    }
    destination.commit();
    ledger.commit();
    return reportOn(*catalog, ledger, device.get(), videos);
}

ArchiveReport verify(const ArchiveOptions& options, const PendingDevice& device, const Progress& progress) {
    const auto journal = std::make_shared<media::Journal>(true);
    const media::File file = openArchive(options.archive);
    Ledger ledger(options, *journal);
    ArchiveReport report;
    if (const auto catalog = catalogOf(file, *journal, false)) {
        const auto videos = rebuildAll(*catalog, {device.get(), file, *journal}, ledger, progress);
        if (ledger.entries() == 0) journal->report(media::Fault{file.name(), {}, {}, "it holds no files"});
        ledger.commit();
        report = reportOn(*catalog, ledger, device.get(), videos);
    } else {
        report = verifyVideo(options, device.get(), journal, ledger, progress);
    }
    if (report.check == Check::Decoding) {
        report.faults.push_back(
            {file.name(), {}, {}, "it has neither hashes nor slice CRCs, so it cannot be verified"});
    }
    return report;
}

}  // namespace vulcine::jobs
