#include "codecs/codec.hpp"

#include <algorithm>

#include <fmt/format.h>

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
