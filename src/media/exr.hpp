#pragma once

// OpenEXR pictures, through the OpenEXR library and `rawvideo`.

#include "media/source.hpp"

namespace vulcine::media {

/// Makes the reel's video `rawvideo`, and completes it from its first file.
/// Throws DataError for a file that is damaged, or that holds samples a frame has no place for.
void describeExr(Reel& reel, const Bytes& file, Journal& journal);

/// A file as a packet of that video. Throws DataError, also if its size, format or place is another.
Bytes decodeExr(const Bytes& file, const VideoInfo& video, const Allocator& allocate);

/// Makes the file of the video's frame number `index`, from a packet in its default layout.
Bytes encodeExr(const VideoInfo& video, const Bytes& pixels, int64_t index);

}  // namespace vulcine::media
