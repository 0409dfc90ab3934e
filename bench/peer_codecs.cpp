#include "bench/peer_codecs.hpp"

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

bool isLossy(const std::string& codec) {
    return codec.starts_with("prores");
}

std::string extensionFor(const std::string& codec) {
    return codec == "ffv1" ? ".mkv" : codec.starts_with("prores") ? ".mov" : codec == "dpx" ? ".dpx" : ".nut";
}

// FFmpeg would first decode a frame of FFV1 on one thread, which takes seconds.
Words inputOf(const std::filesystem::path& path) {
    return (path.extension() == ".mkv" ? Words{"-nofind_stream_info"} : Words{}) + Words{"-i", path};
}

PeerEncoder peerEncoderFor(const VideoInfo& encoded, const Settings& settings) {
    return encoded.codec == "prores" ? proResEncoder(encoded) : ffv1Encoder(encoded, settings);
}

}  // namespace vulcine::bench
