#pragma once

// Between libavformat's streams and a Reel, in both directions.

#include "media/reel.hpp"

namespace vulcine::media {

/// Takes what a container says of its video, its tags and its chapters.
void readDescription(Reel& reel, const AVFormatContext& context, const AVStream& video);

/// Where an output has room for the video's own tags.
enum class TagPlace { Nowhere, Stream, File };

/// Fills in a muxer's video stream and the file's tags.
void writeDescription(const Reel& reel, AVFormatContext& context, AVStream& video, TagPlace place,
                      bool holdsRotation);

/// Cover pictures become attachments.
Track trackOf(const AVStream& stream);

/// Without the tags that describe how a file was written, which would be wrong in another.
Tags portableTags(const AVDictionary* dictionary);

constexpr uint32_t apvTag = MKTAG('a', 'p', 'v', '1');

/// FFmpeg's name for a stream's codec, even where this libavformat is too old to know it.
std::string codecNameOf(const AVCodecParameters& parameters);
AVCodecID codecNamed(const std::string& name);
Color colorOf(int primaries, int transfer, int matrix, AVColorRange range, AVChromaLocation siting);
AVColorRange toAv(ColorRange range);

}  // namespace vulcine::media
