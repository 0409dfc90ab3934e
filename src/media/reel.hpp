#pragma once

// What flows from a Source to a Sink.

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "media/file.hpp"
#include "media/libav.hpp"
#include "vulcine/packet.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::media {

/// Sound, subtitles or an attachment.
struct Track {
    std::shared_ptr<const AVCodecParameters> parameters;
    Rational timeBase;
    Tags tags;
    int disposition = 0;

    bool isAudio() const { return parameters->codec_type == AVMEDIA_TYPE_AUDIO; }
    bool isAttachment() const { return parameters->codec_type == AVMEDIA_TYPE_ATTACHMENT; }
    std::string kind() const { return av_get_media_type_string(parameters->codec_type); }
    std::string codec() const { return avcodec_get_name(parameters->codec_id); }
};

struct Chapter {
    static constexpr Rational timeBase{1, 1'000'000'000};

    int64_t start = 0;
    int64_t end = 0;
    Tags tags;
};

/// Everything about an input except its packets.
struct Reel {
    std::string name;       ///< For messages.
    std::string container;  ///< libavformat's name for it, or `sequence`.
    VideoInfo video;        ///< Described, and with a frame rate.
    /// When not empty, libavcodec decodes this codec and the packets are `rawvideo`.
    std::string fallback;
    Rational timeBase;       ///< Seconds in one tick of the video packets' times.
    int64_t videoStart = 0;  ///< The first frame's time. It is not 0 if the sound starts earlier.
    /// The rate that FFmpeg reports: 25 for every sequence, and rounded for some Matroska files.
    Rational ffmpegRate;

    std::optional<int64_t> frameCount;
    bool countIsExact = false;
    std::optional<int64_t> firstNumber;  ///< Of the first frame's file, now or when it was one.

    Tags tags;
    SideData sideData;
    std::vector<Track> tracks;
    std::vector<Chapter> chapters;

    /// The files that are read.
    std::function<std::set<FileId>()> files;
};

struct VideoPacket {
    Packet packet;
    int64_t index = 0;  ///< Counted from 0, in the whole input.
    std::string file;
    bool key = true;
    bool hidden = false;  ///< Only there because later frames depend on it.
    std::string damage;   ///< What is known to be wrong with it. It may then be empty.
};

struct TrackPacket {
    size_t track = 0;  ///< Its place in `Reel::tracks`, whose time base it uses.
    std::shared_ptr<AVPacket> packet;
};

using Item = std::variant<VideoPacket, TrackPacket>;

}  // namespace vulcine::media
