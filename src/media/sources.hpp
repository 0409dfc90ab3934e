#pragma once

// The layers from which `openSource` builds a Source.

#include <stop_token>

#include "media/sequence.hpp"
#include "media/source.hpp"

namespace vulcine::media {

// These two give at least the frames in `options.range`, with the times they have in the whole input.
std::unique_ptr<Source> openSequence(Sequence sequence, const SourceOptions& options);
std::unique_ptr<Source> openContainer(const fs::path& path, const SourceOptions& options,
                                      std::stop_token stop);

/// Keeps `options.range`, with the sound, subtitles and chapters that go with it.
std::unique_ptr<Source> excerpt(std::unique_ptr<Source> whole, const SourceOptions& options);

/// Spaces the frames evenly at `options.frameRate`.
std::unique_ptr<Source> retime(std::unique_ptr<Source> source, const SourceOptions& options);

/// Reads on a thread of its own, which `stop` releases from waiting for a pipe.
std::unique_ptr<Source> readAhead(std::unique_ptr<Source> source, std::stop_source stop);

/// Gives the video a frame rate if it has none.
void assumeFrameRate(Reel& reel, const SourceOptions& options);

/// Records that libavcodec decodes the video. Throws if it may not.
void useFallback(Reel& reel, AVCodecID codec, const SourceOptions& options);

}  // namespace vulcine::media
