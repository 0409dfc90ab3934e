#pragma once

// FFV1 streams on their way to and from FFmpeg. AVI is the plainest container that both sides know.

#include <map>

#include "support/support.hpp"

namespace vulcine::test {

using Settings = std::map<std::string, std::string>;

/// Uncompressed pictures.
struct Clip {
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    std::vector<Data> pictures;

    Data joined() const;
};

struct Stream {
    VideoInfo info;
    std::vector<Packet> packets;
};

Clip makeClip(uint32_t width, uint32_t height, const std::string& layout, size_t frames,
              Content content = Content::Scene);

Stream encode(const Clip& clip, const Settings& settings = {}, VideoInfo tags = {});
std::vector<Frame> decodeFrames(const Stream& stream, const DecoderOptions& options = {});
Data pixelsOf(const Frame& frame);
Data decode(const Stream& stream, const DecoderOptions& options = {});

void writeAvi(const fs::path& path, const Stream& stream);
Stream readAvi(const fs::path& path);

Stream ffmpegEncode(const std::string& program, const Clip& clip, const Words& options);
Data ffmpegDecode(const std::string& program, const Stream& stream, const PixelFormat& format);

}  // namespace vulcine::test
