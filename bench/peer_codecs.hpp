#pragma once

// FFmpeg's words for each codec that is timed.

#include <map>

#include "bench/peer.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::bench {

using Settings = std::map<std::string, std::string>;

/// Whether its pictures need only be near the source's, and near another decoder's.
bool isLossy(const std::string& codec);

/// Of the container in which FFmpeg reads a codec best.
std::string extensionFor(const std::string& codec);

Words inputOf(const std::filesystem::path& path);

struct PeerEncoder {
    std::string name;    ///< On the CPU. On Vulkan `_vulkan` follows it.
    std::string layout;  ///< The nearest that it takes.
    Words settings;
};

/// One that writes such a stream with our settings. It is given its best for the rest.
PeerEncoder peerEncoderFor(const VideoInfo& encoded, const Settings& settings);

}  // namespace vulcine::bench
