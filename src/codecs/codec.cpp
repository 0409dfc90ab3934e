#include "codecs/codec.hpp"

#include <algorithm>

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

void checkSamePicture(const VideoInfo& stream, uint32_t width, uint32_t height, const PixelFormat& format) {
    if (width == stream.width && height == stream.height && format == stream.format) return;
    throw DataError(fmt::format("the picture changes from {}x{} {} to {}x{} {}", stream.width, stream.height,
                                defaultLayout(stream.format), width, height, defaultLayout(format)));
}

}  // namespace vulcine
