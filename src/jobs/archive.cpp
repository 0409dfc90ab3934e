#include "jobs/archive.hpp"

#include <fcntl.h>

#include "archive/sequence_storer.hpp"
#include "jobs/ledger.hpp"
#include "jobs/proxy.hpp"
#include "media/frame_names.hpp"

namespace vulcine::jobs {
namespace {

using namespace archive;

constexpr size_t rawcookedMostTracks = 126;

bool liesWithin(const fs::path& path, const fs::path& folder) {
    const fs::path absolute = fs::absolute(path);
    return *fs::weakly_canonical(absolute.parent_path()).lexically_relative(fs::canonical(folder)).begin() !=
           "..";
}

fs::path resolved(const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

void checkOutside(const fs::path& output, const fs::path& folder) {
    if (!output.empty() && liesWithin(output, folder)) {
        throw UsageError(output.string() + " would lie within the folder that is being archived");
    }
}

/// A proxy is written through a link, like any output of `convert`.
void checkProxyPath(const StoreOptions& options) {
    const fs::path& path = options.proxy.path;
    if (media::extensionOf(path.filename().string()) != ".mov") {
        throw UsageError("a proxy is a QuickTime file, so its name must end in .mov");
    }
    checkOutside(path, options.folder);
    checkOutside(resolved(path), options.folder);
    for (const fs::path& other : {options.archive, options.manifest}) {
        if (!other.empty() && resolved(other) == resolved(path)) {
            throw UsageError("the proxy needs another name than the archive and the manifest");
        }
    }
    std::error_code missing;
    if (fs::is_other(path, missing)) throw UsageError(path.string() + " is no ordinary file");
}

void checkPaths(const StoreOptions& options) {
    std::error_code error;
    if (!fs::is_directory(options.folder, error)) {
        if (error) throw media::FileError(options.folder, error.message());
        throw UsageError(options.folder.string() + " is no folder");
    }
    if (media::extensionOf(options.archive.filename().string()) != ".mkv") {
        throw UsageError("an archive is a Matroska file, so its name must end in .mkv");
    }
    checkOutside(options.archive, options.folder);
    checkOutside(options.manifest, options.folder);
    if (!options.proxy.path.empty()) checkProxyPath(options);
}

uint64_t idOf(const Listing& listing) {
    uint64_t id = 0;
    for (const Listing::Item& item : listing.items()) {
        id = id * 0x100000001b3 + crc32Of(viewOf(item.name)) + (item.size << 32);
    }
    return id;
}

Entry entryOf(const Listing::Item& item, Kind kind) {
    Entry entry{kind};
    entry.name = item.name;
    return entry;
}

/// As `storeSequence`, and the proxy gets every frame too.
std::vector<Member> storeWithProxy(StoreContext context, const Sequence& sequence, const VideoTrack& track,
                                   Proxy& proxy) {
    context.memory -= proxy.memory();
    context.onPicture = [&](const Frame& frame, int64_t index) { proxy.add(frame, index); };
    std::vector<Member> odd = storeSequence(context, sequence, track);
    proxy.flush();
    return odd;
}

/// Writes the archive, and returns the descriptions of its video tracks. `proxy` may be null.
std::vector<VideoInfo> write(const StoreOptions& options, const Listing& listing, Plan plan,
                             const media::File& file, const Device& device, media::Journal& journal,
                             Proxy* proxy, const Progress& progress) {
    Outline outline{idOf(listing)};
    outline.folder = fs::canonical(options.folder).filename();
    if (outline.folder.empty()) outline.folder = "root";
    outline.entryCount = plan.entryCount();
    std::vector<VideoTrack> tracks;
    std::vector<VideoInfo> videos;
    int64_t total = 0;
    int64_t start = 0;
    for (const Sequence& sequence : plan.sequences) {
        tracks.push_back(prepareTrack(device, sequence, tracks.size() + 1, start, journal));
        outline.tracks.push_back(tracks.back().track);
        videos.push_back(tracks.back().track.video);
        start = tracks.back().timeOf(sequence.frames.back().frame.value_or(0) + 1);
        total += std::ssize(sequence.frames);
    }
    SoundStorer sounds;
    for (const Sound& sound : plan.sounds) {
        outline.tracks.push_back(sounds.add(std::string(sound.item->name), listing.open(*sound.item),
                                            sound.wav, outline.tracks.size() + 1));
    }
    if (outline.tracks.size() > rawcookedMostTracks)
        noteObstacle(journal, "the archive", "it has too many tracks");

    const media::Staging scratch(options.archive.parent_path(), false, nullptr);
    const media::File spool = scratch.create(options.archive.filename());
    Writer writer(file, spool, outline, journal);
    int64_t done = 0;
    StoreContext context{device, listing, writer, sounds, journal, options.verify};
    context.memory = device.memoryBudget();
    context.onFrame = [&] {
        if (progress) progress(++done, total);
    };
    for (size_t i = 0; i < tracks.size(); ++i) {
        const auto odd = i == 0 && proxy != nullptr
                             ? storeWithProxy(context, plan.sequences[i], tracks[i], *proxy)
                             : storeSequence(context, plan.sequences[i], tracks[i]);
        plan.verbatim.insert(plan.verbatim.end(), odd.begin(), odd.end());
    }
    sounds.finish(writer);
    for (const Listing::Item* item : plan.nodes) {
        Entry entry = entryOf(*item, item->type == Listing::Type::Link ? Kind::Link : Kind::Folder);
        if (entry.kind == Kind::Link) entry.target = fs::read_symlink(listing.pathOf(*item));
        writer.add(entry);
    }
    writer.endSegment();
    for (const Member& member : plan.verbatim) {
        Entry entry = entryOf(*member.item, Kind::File);
        entry.size = member.item->size;
        entry.frame = member.frame;
        writer.addVerbatim(entry, listing.open(*member.item));
    }
    writer.finish();
    return videos;
}

/// Reads what was written as a restore would, except that frames are not decoded once more.
std::unique_ptr<Catalog> readBack(const media::File& file, const Device& device, media::Journal& strict,
                                  Ledger& ledger) {
    auto catalog = openSealedCatalog(file, strict, false);
    if (!catalog) throw Error(file.name() + " cannot be read back");
    RebuildContext context{.device = device, .archive = file, .journal = strict, .decodesFrames = false};
    context.onOutcome = [&](const Outcome& outcome) {
        strict.report(outcome.faults);
        ledger.add(outcome);
    };
    rebuild(*catalog, context);
    return catalog;
}

void checkUnchanged(const Listing& listing) {
    if (auto changes = listing.changes(); !changes.empty()) throw media::FaultError(std::move(changes));
}

}  // namespace

ArchiveReport store(const StoreOptions& options, const PendingDevice& device, const Progress& progress) {
    checkPaths(options);
    media::Journal journal(options.salvage);
    Ledger ledger(options, journal);
    const fs::path folder = options.archive.parent_path();
    media::Staging staging(folder, options.overwrite, nullptr);
    staging.checkFree(options.archive.filename());

    const Listing listing(options.folder);
    Plan plan = makePlan(listing, options.frameRate, journal);
    const auto proxy =
        options.proxy.path.empty() ? nullptr : std::make_unique<Proxy>(options, listing, plan, device.get());
    const media::File file = staging.create(options.archive.filename());
    const std::vector<VideoInfo> videos =
        write(options, listing, std::move(plan), file, device.get(), journal, proxy.get(), progress);
    file.sync();
    media::Journal strict;
    const auto catalog = readBack(file, device.get(), strict, ledger);
    checkUnchanged(listing);
    staging.commit();
    // The source may be deleted as soon as this returns, so the name too must survive a power cut.
    media::File(folder / ".", O_RDONLY, options.archive).sync();
    ledger.commit();

    ArchiveReport report = ledger.report(device.get(), catalog.get());
    report.videos = videos;
    report.check = options.verify ? ArchiveReport::Check::SourceBytes : ArchiveReport::Check::None;
    if (proxy) proxy->commit(report);
    return report;
}

}  // namespace vulcine::jobs
