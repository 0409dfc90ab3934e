#include "bench/peer_codecs.hpp"

#include "vulcine/codecs.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::bench {
namespace {

PeerEncoder ffv1Encoder(const VideoInfo& encoded, const Settings& settings) {
    const auto valueOf = [&](const char* name) { return settings.contains(name) ? settings.at(name) : ""; };
    const bool large = valueOf("context") == "1" || valueOf("context") == "large";
    Words words{"-g",        "1",
                "-slicecrc", "1",
                "-context",  large ? "1" : "0",
                "-coder",    valueOf("coder") == "golomb" ? "rice" : "range_tab"};
    words = words + (encoded.format.isFloat() ? Words{"-level", "4", "-strict", "experimental"}
                                              : Words{"-level", "3"});
    if (settings.contains("slices")) words = words + Words{"-slices", valueOf("slices")};
    return {"ffv1", encoded.layout, words};
}

PeerEncoder proResEncoder(const VideoInfo& encoded) {
    static const std::map<std::string, std::string> profiles{{"apco", "proxy"},    {"apcs", "lt"},
                                                             {"apcn", "standard"}, {"apch", "hq"},
                                                             {"ap4h", "4444"},     {"ap4x", "4444xq"}};
    PixelFormat format = encoded.format;
    format.depth = 10;
    return {"prores_ks", defaultLayout(format), {"-profile:v", profiles.at(encoded.fourcc)}};
}

}  // namespace

bool isTimedEncoder(const std::string& codec) {
    return hasEncoder(codec) && (codec == "ffv1" || isLossy(codec));
}

bool isLossy(const std::string& codec) {
    return !decodesExactly(codec) || codec == "apv" || codec == "vc2";
}

bool decodesExactly(const std::string& codec) {
    return !codec.starts_with("prores");
}

std::string extensionFor(const std::string& codec) {
    static const std::map<std::string, std::string> extensions{{"apv", ".apv"},        {"dpx", ".dpx"},
                                                               {"ffv1", ".mkv"},       {"prores", ".mov"},
                                                               {"prores_raw", ".mov"}, {"vc2", ".mov"}};
    return extensions.contains(codec) ? extensions.at(codec) : ".nut";
}

// ST 2042-1, 10.5.1 and 12.2: a data unit has its parse code at 4, its size at 5, and a picture's number
// at 13.
Bytes renumbered(const std::string& codec, const Bytes& packet, uint32_t number) {
    if (codec != "vc2") return packet;
    Bytes copy(packet.size());
    std::ranges::copy(packet, copy.data());
    for (size_t start = 0; start + 17 <= copy.size();) {
        uint8_t* unit = copy.data() + start;
        if ((unit[4] & 0x88) == 0x88) AV_WB32(unit + 13, number);
        start += std::max(AV_RB32(unit + 5), 13U);
    }
    return copy;
}

// FFmpeg would first decode a frame of FFV1 on one thread, which takes seconds.
Words inputOf(const std::filesystem::path& path) {
    return (path.extension() == ".mkv" ? Words{"-nofind_stream_info"} : Words{}) + Words{"-i", path};
}

std::optional<PeerEncoder> peerEncoderFor(const VideoInfo& encoded, const Settings& settings,
                                          uint64_t bitrate) {
    if (encoded.codec == "ffv1") return ffv1Encoder(encoded, settings);
    if (encoded.codec == "prores") return proResEncoder(encoded);
    if (encoded.codec == "vc2")
        return PeerEncoder{"vc2", encoded.layout, {"-b:v", std::to_string(bitrate)}, false};
    return std::nullopt;
}

}  // namespace vulcine::bench
