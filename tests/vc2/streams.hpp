#pragma once

// Pictures and streams for the tests of VC-2.

#include <cmath>

#include <fmt/format.h>

#include "support/support.hpp"

namespace vulcine::test {

using Settings = std::map<std::string, std::string>;

/// Seeded frames, at 25 a second.
struct Clip {
    VideoInfo info;
    Data pixels;

    Clip(uint32_t width, uint32_t height, const std::string& layout,
         const std::vector<Content>& contents = {Content::Scene})
        : info{"vc2", width, height, pixelFormatOf(layout), layout} {
        info.frameRate = {25, 1};
        for (const Content content : contents)
            append(pixels, makePicture(width, height, info.format, content, pixels.size() + 1));
    }

    static void append(Data& data, const Data& more) { data.insert(data.end(), more.begin(), more.end()); }

    std::vector<Packet> encode(const Settings& settings) const {
        const size_t size = layoutSize(info.layout, info.width, info.height);
        std::vector<Frame> frames;
        for (size_t start = 0; start < pixels.size(); start += size)
            frames.push_back(
                upload(device(), toBytes(pixels).slice(start, size), info.width, info.height, info.layout));
        Encoder encoder(device(), info, {settings});
        return encodeAll(encoder, frames);
    }

    Data encodeWith(const std::string& program, const Words& options) const {
        const TempDir folder;
        writeFile(folder / "in.raw", pixels);
        return ffmpeg(program, Words{"-f", "rawvideo", "-s", fmt::format("{}x{}", info.width, info.height),
                                     "-pix_fmt", info.layout, "-i", folder / "in.raw", "-c:v", "vc2"} +
                                   options + Words{"-f", "dirac", "-"});
    }
};

/// The setting that gives frames of a size.
inline std::string bitrateFor(size_t frameBytes) {
    return std::to_string(frameBytes * 8 * 25);
}

inline Data join(const std::vector<Packet>& packets) {
    Data stream;
    for (const Packet& packet : packets) Clip::append(stream, toData(packet.data));
    return stream;
}

inline std::vector<Packet> cut(const Data& stream) {
    std::vector<Packet> packets;
    VideoInfo info{"vc2"};
    for (Bytes rest = toBytes(stream); !rest.empty();) {
        const size_t size = vc2FrameSize(rest, info.configuration, true).value_or(0);
        packets.push_back({rest.slice(0, size)});
        if (packets.size() == 1) info = describe(info, packets[0]);
        rest = rest.slice(size, rest.size() - size);
    }
    return packets;
}

inline Data pixelsOf(const Frame& frame) {
    return toData(download(device(), frame, defaultLayout(frame.format)));
}

inline Data decode(const std::vector<Packet>& packets) {
    Decoder decoder(device(), {"vc2"});
    Data pixels;
    for (const Frame& frame : decodeAll(decoder, packets)) Clip::append(pixels, pixelsOf(frame));
    return pixels;
}

inline Data decodeWith(const std::string& program, const Data& stream) {
    const TempDir folder;
    writeFile(folder / "in.vc2", stream);
    return ffmpeg(
        program, {"-f", "dirac", "-i", folder / "in.vc2", "-fps_mode", "passthrough", "-f", "rawvideo", "-"});
}

/// Of samples of 10 bits.
inline double psnr(const Data& first, const Data& second) {
    double squares = 0;
    for (size_t i = 0; i < first.size(); i += 2)
        squares += std::pow(first[i] - second.at(i) + 256 * (first[i + 1] - second.at(i + 1)), 2);
    return 10 * std::log10(1023.0 * 1023 * first.size() / 2 / squares);
}

}  // namespace vulcine::test
