#pragma once

// FFmpeg's words for each codec that is timed.

#include <map>

#include "bench/peer.hpp"
#include "vulcine/packet.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::bench {

using Settings = std::map<std::string, std::string>;

/// Whether it has an encoder that does more than pack samples.
bool isTimedEncoder(const std::string& codec);

/// Whether its pictures need only be near the source's.
bool isLossy(const std::string& codec);

/// Whether all its decoders give the same pictures.
bool decodesExactly(const std::string& codec);

/// Of the container in which FFmpeg reads a codec best.
std::string extensionFor(const std::string& codec);

/// A packet as the frame `number` of a longer stream. FFmpeg drops VC-2 pictures whose numbers go back.
Bytes renumbered(const std::string& codec, const Bytes& packet, uint32_t number);

Words inputOf(const std::filesystem::path& path);

struct PeerEncoder {
    std::string name;    ///< On the CPU. On Vulkan `_vulkan` follows it.
    std::string layout;  ///< The nearest that it takes.
    Words settings;
    bool onVulkan = true;
};

/// One that writes such a stream with our settings. It is given its best for the rest.
/// One that needs a rate is given `bitrate`. No value where FFmpeg has none of its own.
std::optional<PeerEncoder> peerEncoderFor(const VideoInfo& encoded, const Settings& settings,
                                          uint64_t bitrate);

}  // namespace vulcine::bench
