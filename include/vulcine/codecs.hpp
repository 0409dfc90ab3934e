#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vulcine/packet.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine {

/// A codec that runs on the GPU.
struct CodecInfo {
    /// A key of `EncoderOptions::settings`.
    struct Setting {
        std::string name;
        std::string help;
    };

    std::string name;
    std::vector<Setting> settings;
};

std::vector<CodecInfo> listCodecs();
bool hasCodec(std::string_view name);
/// Every codec decodes, but not every one encodes.
bool hasEncoder(std::string_view name);

/// Completes what a container says of a stream with what its first packet says: size, format, layout,
/// details, and any tag that the container left unknown. Needs no device. Throws DataError.
VideoInfo describe(VideoInfo stream, const Packet& first);

}  // namespace vulcine
