#include "codecs/apv/encoder_choices.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "codecs/apv/encode.h"
#include "codecs/apv/profiles.hpp"
#include "picture/color.hpp"
#include "util/math.hpp"

namespace vulcine::apv {
namespace {

// 9.4, in macroblocks.
constexpr uint32_t fewestTileColumns = 16;
constexpr uint32_t fewestTileRows = 8;

/// Fewer let a decoder do more at once, but their headers tell at low rates.
constexpr uint32_t usualTileRows = 16;

/// So that the bits of a stream can be counted in a word.
constexpr uint32_t longestTileSide = 8192;

std::optional<uint32_t> numberIn(std::string_view text) {
    uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

void checkEncodable(const VideoInfo& stream, const Profile& profile) {
    // No profile is defined for 12-bit grey, but decoders take it.
    const bool deepGray =
        profile.format.model == ColorModel::Gray && stream.format == PixelFormat{ColorModel::Gray, 12};
    if (stream.format != profile.format && !deepGray) {
        throw UsageError(fmt::format("APV {} takes {}, not {}", profile.name, defaultLayout(profile.format),
                                     defaultLayout(stream.format)));
    }
    if (stream.format.chromaShiftX != 0 && stream.width % 2 != 0)
        throw UsageError(
            fmt::format("APV 4:2:2 needs an even width, not {}; use --profile 444-10", stream.width));
}

void chooseTiles(FrameHeader& header, const Settings& settings) {
    header.tileColumns = std::max(fewestTileColumns, divideUp(header.width, mostTilesAlong * macroblockSize));
    header.tileRows = std::max(fewestTileRows, divideUp(header.height, mostTilesAlong * macroblockSize));
    if (!settings.contains("tile")) {
        header.tileRows = std::max(header.tileRows, usualTileRows);
        return;
    }
    const std::string_view text = settings.at("tile");
    const size_t cross = std::min(text.find('x'), text.size());
    const uint32_t width = numberIn(text.substr(0, cross)).value_or(0);
    const uint32_t height = numberIn(text.substr(std::min(cross + 1, text.size()))).value_or(0);
    if ((width | height) % macroblockSize != 0 || width < header.tileColumns * macroblockSize ||
        height < header.tileRows * macroblockSize || std::max(width, height) > longestTileSide) {
        throw UsageError(fmt::format("tile must be multiples of 16 from {0}x{1} to {2}x{2}, not '{3}'",
                                     header.tileColumns * macroblockSize, header.tileRows * macroblockSize,
                                     longestTileSide, text));
    }
    header.tileColumns = width / macroblockSize;
    header.tileRows = height / macroblockSize;
}

/// The default has the same step, as a share of full scale, at every depth.
uint32_t chooseQp(const Settings& settings, uint32_t depth) {
    if (!settings.contains("qp")) return 25 + 6 * (depth - 10);
    const auto qp = numberIn(settings.at("qp"));
    if (!qp || *qp > coarsestQp(depth)) {
        throw UsageError(fmt::format("qp must be 0 to {} at {} bits, not '{}'", coarsestQp(depth), depth,
                                     settings.at("qp")));
    }
    return *qp;
}

uint64_t chooseFrameBytes(const Settings& settings, Rational frameRate) {
    if (!settings.contains("bitrate")) return 0;
    if (settings.contains("qp")) throw UsageError("give a qp or a bitrate, not both");
    if (!frameRate.known()) throw UsageError("a bitrate needs the stream's frame rate");
    const double bits =
        static_cast<double>(parseBitrate(settings.at("bitrate"))) * frameRate.den / frameRate.num;
    return static_cast<uint64_t>(std::clamp<double>(bits / 8, 1, UINT32_MAX));
}

}  // namespace

EncoderChoices chooseCoding(const VideoInfo& stream, const Settings& settings) {
    const Profile& profile = chooseProfile(settings, stream.format);
    checkEncodable(stream, profile);
    EncoderChoices choices;
    choices.header = {.profile = profile.code,
                      .width = stream.width,
                      .height = stream.height,
                      .format = stream.format,
                      .color = stream.color};
    choices.header.color.range = rangeOf(stream);
    chooseTiles(choices.header, settings);
    choices.qp = chooseQp(settings, stream.format.depth);
    choices.frameBytes = chooseFrameBytes(settings, stream.frameRate);
    return choices;
}

}  // namespace vulcine::apv
