#pragma once

#include <optional>
#include <string>

#include "media/frame_names.hpp"
#include "media/journal.hpp"
#include "media/reel.hpp"

namespace vulcine::media {

/// What a kind of output has room for, as bits.
namespace holds {
enum : unsigned {
    Rate = 1 << 0,
    Times = 1 << 1,  ///< Of frames that are not evenly spaced.
    Timecode = 1 << 2,
    Aspect = 1 << 3,
    Fields = 1 << 4,
    Color = 1 << 5,  ///< Primaries, transfer and matrix.
    Range = 1 << 6,
    FileTags = 1 << 7,
    VideoTags = 1 << 8,
    Chapters = 1 << 9,
    Rotation = 1 << 10,
    Hdr = 1 << 11,  ///< Also stereo and spherical video.
    IccProfile = 1 << 12,
    Audio = 1 << 13,
    Subtitles = 1 << 14,
    Attachments = 1 << 15,
};
}

/// An output path, and what its name asks for.
struct Target {
    /// Throws UsageError when the name or the codec will not do. An empty codec means the usual one.
    explicit Target(fs::path path, const std::string& codec = "");

    bool has(unsigned room) const { return (holds & room) != 0; }
    bool isSequence() const { return muxer.empty(); }
    bool isQuickTime() const { return muxer == "mov" || muxer == "mp4"; }
    /// A pipe or device, which is written in place.
    bool isStream() const;
    /// The codec of the Encoder that feeds the output.
    std::string encoder() const { return fallback ? "rawvideo" : codec; }

    /// The layout in which the output takes the samples of `wanted`. Throws UsageError if it has none.
    std::string layoutFor(const std::string& wanted) const;

    /// Notes all that the reel has and the output has no room for.
    void noteLosses(const Reel& reel, Journal& journal) const;

    fs::path path;
    std::string extension;
    std::string muxer;  ///< libavformat's name for it. Empty for pictures.
    std::string codec;
    bool fallback = false;  ///< Whether libavcodec encodes.
    unsigned holds = 0;
    std::optional<NamePattern> pattern;
};

}  // namespace vulcine::media
