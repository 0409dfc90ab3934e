#pragma once

// The two kinds of Sink.

#include "media/sink.hpp"

namespace vulcine::media {

std::unique_ptr<Sink> openContainerSink(const Target& target, const Reel& reel, const SinkOptions& options);
std::unique_ptr<Sink> openSequenceSink(const Target& target, const Reel& reel, const SinkOptions& options);

/// Notes that a track has no place in the output.
void noteLeftOut(const Target& target, const Reel& reel, size_t track, Journal& journal);

}  // namespace vulcine::media
