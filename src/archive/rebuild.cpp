#include "archive/rebuild.hpp"

#include "archive/sequence_rebuilder.hpp"
#include "archive/sound.hpp"

namespace vulcine::archive {
namespace {

matroska::Track trackOf(const Catalog& catalog, const Entry& entry) {
    const auto found = catalog.tracks.find(entry.track);
    return found != catalog.tracks.end() ? found->second : matroska::Track{};
}

Outcome rebuildOther(const Catalog& catalog, const RebuildContext& context, const Entry& entry) {
    if (entry.kind == Kind::Sound) {
        return context.deliver(entry, {}, [&](const Sink& sink) {
            rebuildSound(context.archive, entry, trackOf(catalog, entry), sink);
        });
    }
    if (entry.kind == Kind::File) {
        return context.deliver(entry, {},
                               [&](const Sink& sink) { entry.inner.stream(context.archive, sink); });
    }
    if (context.destination != nullptr && entry.kind == Kind::Folder)
        context.destination->addFolder(entry.name);
    if (context.destination != nullptr && entry.kind == Kind::Link)
        context.destination->addLink(entry.name, entry.target);
    return {entry, true};
}

}  // namespace

bool RebuildContext::wants(const Entry& entry) const {
    return range.isWhole() || (entry.frame && *entry.frame >= range.first && *entry.frame < range.end);
}

Outcome RebuildContext::deliver(Entry entry, std::vector<Damage> damage,
                                const std::function<void(const Sink&)>& produce) const {
    const media::Journal::Timer timer(journal, destination != nullptr ? "md5 and write" : "md5");
    std::optional<media::File> file;
    if (destination != nullptr) file.emplace(destination->create(entry.name));
    Hasher hasher;
    uint64_t size = 0;
    bool complete = true;
    try {
        produce([&](View bytes) {
            hasher.add(bytes);
            size += bytes.size();
            if (file) file->write(bytes);
        });
    } catch (const DataError& error) {
        damage.push_back({{}, error.what()});
        complete = false;
    }
    if (file) file->close();

    const Md5 md5 = hasher.finish();
    const bool matches = complete && entry.size.value_or(size) == size && entry.md5.value_or(md5) == md5;
    if (!matches && damage.empty()) damage.push_back({{}, "its size or MD5 is not that which was recorded"});
    // A hash that matches proves the file, whatever else is damaged.
    const bool sound = matches && (entry.md5 || damage.empty());
    if (file && !sound) destination->withdraw(entry.name, keepsDamaged && size > 0);

    Outcome outcome{.hashRecorded = entry.md5.has_value()};
    for (const Damage& one : damage)
        outcome.faults.push_back({entry.name, entry.frame, one.slice, one.cause});
    if (sound) std::tie(entry.size, entry.md5) = std::pair(size, md5);
    outcome.entry = std::move(entry);
    return outcome;
}

std::vector<VideoInfo> rebuild(Catalog& catalog, const RebuildContext& context) {
    std::vector<VideoInfo> videos;
    std::optional<SequenceRebuilder> sequence;
    uint32_t track = 0;
    const auto finishSequence = [&] {
        if (const auto video = sequence ? sequence->finish() : std::nullopt) videos.push_back(*video);
        sequence.reset();
    };
    for (uint64_t number = 0; number < catalog.size(); ++number) {
        std::optional<Entry> entry = catalog.entry(number);
        if (!entry) continue;
        if (entry->kind != Kind::Frame || entry->track != track) finishSequence();
        if (entry->kind != Kind::Frame) {
            if (context.wants(*entry)) context.onOutcome(rebuildOther(catalog, context, *entry));
        } else if (context.decodesFrames) {
            track = entry->track;
            if (!sequence) sequence.emplace(context, trackOf(catalog, *entry));
            sequence->add(std::move(*entry));
        } else {
            context.onOutcome({std::move(*entry), true});
        }
    }
    finishSequence();
    return videos;
}

}  // namespace vulcine::archive
