#include <fmt/core.h>

#include "media/sinks.hpp"

namespace vulcine::media {

std::unique_ptr<Sink> openSink(const Target& target, const Reel& reel, const SinkOptions& options) {
    target.noteLosses(reel, *options.journal);
    return (target.isSequence() ? openSequenceSink : openContainerSink)(target, reel, options);
}

void noteLeftOut(const Target& target, const Reel& reel, size_t track, Journal& journal) {
    const Track& lost = reel.tracks[track];
    const auto name = lost.tags.find("filename");
    journal.note(fmt::format("{} has no room for track {} ({}, {})", target.extension, track + 1, lost.kind(),
                             name != lost.tags.end() ? name->second : lost.codec()));
}

}  // namespace vulcine::media
