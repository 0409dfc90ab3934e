#pragma once

// A header's metadata as the tags of a stream, and back. Reading fills only what the stream lacks.

#include "codecs/dpx/header.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::dpx {

/// Frame rate, timecode, field order and aspect.
void readTiming(const Header& header, VideoInfo& stream);

/// The same for the frame that has `index` before it.
void writeTiming(const VideoInfo& stream, uint64_t index, Header& header);

/// Colour tags, and `DPX_` tags for what those cannot say. The stream's format must be set.
void readColor(const Header& header, VideoInfo& stream);

/// The header's depth and descriptor must be set. Throws UsageError for a malformed `DPX_` tag.
void writeColor(const VideoInfo& stream, Header& header);

}  // namespace vulcine::dpx
