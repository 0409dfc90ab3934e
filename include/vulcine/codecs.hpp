#pragma once

#include <cstdint>
#include <map>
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
/// Not every codec encodes. All but `dng` decode.
bool hasEncoder(std::string_view name);

/// Completes what a container says of a stream with what its first packet says: size, format, layout,
/// details, and any tag that the container left unknown. Needs no device. Throws DataError.
VideoInfo describe(VideoInfo stream, const Packet& first);

/// A described stream as it decodes under `DecoderOptions::reduction`. Sizes are rounded up.
/// Throws UsageError for a reduction that its codec does not have.
VideoInfo reduced(VideoInfo stream, uint32_t reduction);

/// A described stream as it decodes under `DecoderOptions::region`. Throws UsageError if its codec has no
/// regions, or for one that is empty, leaves the picture or starts between chroma samples.
VideoInfo cropped(VideoInfo stream, const std::optional<Rectangle>& region);

/// Samples that an encoder takes.
struct Encodable {
    PixelFormat format;
    ColorRange range = ColorRange::Unknown;  ///< Unknown if any will do.
};

/// What to convert frames of `wanted` to for an encoder with these settings. A lossless codec asks for
/// no conversion, and its encoder refuses what it cannot hold.
Encodable nearestEncodable(std::string_view codec, const PixelFormat& wanted,
                           const std::map<std::string, std::string>& settings);

}  // namespace vulcine
