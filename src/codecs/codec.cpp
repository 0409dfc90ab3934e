#include "codecs/codec.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine {

VideoInfo describe(VideoInfo stream, const Packet& first) {
    const Codec& codec = findCodec(stream.codec);
    if (first.data.empty()) throw DataError("the frame is empty");
    codec.describe(stream, first.data);
    checkPictureSize(stream.width, stream.height);
    if (stream.layout.empty()) stream.layout = defaultLayout(stream.format);
    return stream;
}

void addCaution(VideoInfo& stream, const std::string& text) {
    std::string& caution = stream.details["caution"];
    caution += (caution.empty() ? "" : "; ") + text;
}

VideoInfo reduced(VideoInfo stream, uint32_t reduction) {
    if (reduction == 1) return stream;
    if (reduction != 2 && reduction != 4 && reduction != 8)
        throw UsageError(fmt::format("a reduction must be 1, 2, 4 or 8, not {}", reduction));
    if (findCodec(stream.codec).makeReducedDecoder == nullptr)
        throw UsageError(stream.codec + " cannot be decoded at a reduced size");
    stream.width = divideUp(stream.width, reduction);
    stream.height = divideUp(stream.height, reduction);
    return stream;
}

VideoInfo cropped(VideoInfo stream, const std::optional<Rectangle>& region) {
    if (!region) return stream;
    if (findCodec(stream.codec).makeRegionDecoder == nullptr)
        throw UsageError("only whole pictures of " + stream.codec + " can be decoded");
    const auto [x, y, width, height] = *region;
    if (width == 0 || height == 0 || uint64_t{x} + width > stream.width ||
        uint64_t{y} + height > stream.height) {
        throw UsageError(fmt::format("the region {}x{}+{}+{} is not part of the {}x{} picture", width, height,
                                     x, y, stream.width, stream.height));
    }
    if (x % (1U << stream.format.chromaShiftX) != 0 || y % (1U << stream.format.chromaShiftY) != 0)
        throw UsageError(fmt::format("a region cannot start at {},{}, between chroma samples", x, y));
    stream.width = width;
    stream.height = height;
    return stream;
}

Encodable nearestEncodable(std::string_view codec, const PixelFormat& wanted, const Settings& settings) {
    const auto nearest = findCodec(codec).nearestEncodable;
    return nearest != nullptr ? nearest(wanted, settings) : Encodable{wanted};
}

size_t chooseSetting(const Settings& settings, const std::string& name,
                     const std::vector<std::string>& choices) {
    const auto setting = settings.find(name);
    if (setting == settings.end()) return 0;
    const auto choice = std::ranges::find(choices, setting->second);
    if (choice == choices.end()) {
        throw UsageError(
            fmt::format("{} must be {}, not '{}'", name, fmt::join(choices, " or "), setting->second));
    }
    return choice - choices.begin();
}

uint64_t framesForLanes(const gpu::Context& context, uint64_t subgroupsInTurn, uint64_t lanesPerFrame,
                        uint64_t mostFrames) {
    const uint64_t lanes = subgroupsInTurn * context.concurrentSubgroups() * context.info().subgroupSize;
    return std::min(divideUp(lanes, lanesPerFrame), mostFrames);
}

uint64_t parseBitrate(const std::string& text) {
    static const std::map<std::string, double> units{{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}};
    double value = 0;
    const char* end = text.data() + text.size();
    const auto unit =
        units.find({std::from_chars(text.data(), end, value, std::chars_format::fixed).ptr, end});
    const double rate = unit != units.end() ? value * unit->second : 0;
    if (!(rate >= 1 && rate <= 1e12))
        throw UsageError(fmt::format("bitrate must be bits a second, like 800M or 1.5G, not '{}'", text));
    return std::llround(rate);
}

void checkSamePicture(const VideoInfo& stream, uint32_t width, uint32_t height, const PixelFormat& format) {
    if (width == stream.width && height == stream.height && format == stream.format) return;
    throw DataError(fmt::format("the picture changes from {}x{} {} to {}x{} {}", stream.width, stream.height,
                                defaultLayout(stream.format), width, height, defaultLayout(format)));
}

}  // namespace vulcine
