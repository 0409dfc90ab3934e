#include "values.hpp"

#include <charconv>
#include <cmath>

#include "media/frame_names.hpp"
#include "media/source.hpp"

namespace vulcine::cli {
namespace {

[[noreturn]] void refuse(const std::string& text, const std::string& expected) {
    throw UsageError("'" + text + "' is not " + expected);
}

/// The numbers on both sides of a separator.
std::optional<std::pair<int64_t, int64_t>> parsePair(const std::string& text, char separator) {
    const size_t middle = text.find(separator);
    if (middle == std::string::npos) return std::nullopt;
    const auto left = media::parseNumber(text.substr(0, middle));
    const auto right = media::parseNumber(text.substr(middle + 1));
    if (!left || !right) return std::nullopt;
    return std::pair(*left, *right);
}

/// The number that a text starts with, or 0, and the rest of the text.
std::pair<double, std::string> parseDecimal(const std::string& text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const char* rest = std::from_chars(text.data(), end, value, std::chars_format::fixed).ptr;
    return {std::isfinite(value) ? value : 0, std::string(rest, end)};
}

}  // namespace

int64_t parseCount(const std::string& text) {
    const auto count = media::parseNumber(text);
    if (!count) refuse(text, "a whole number");
    return *count;
}

uint64_t parseByteCount(const std::string& text) {
    const auto [value, rest] = parseDecimal(text);
    const std::string unit = media::lowerCase(rest);
    double bytes = unit.empty() ? value : 0;
    for (int power = 1; const std::string letter : {"k", "m", "g", "t"}) {
        if (unit == letter || unit == letter + "b" || unit == letter + "ib")
            bytes = std::ldexp(value, 10 * power);
        ++power;
    }
    if (bytes < 1 || bytes > 1e18) refuse(text, "a size like 4G or 512M");
    return static_cast<uint64_t>(bytes);
}

Rational parseFrameRate(const std::string& text) {
    constexpr double fastest = 1000;
    Rational rate;
    if (const auto pair = parsePair(text, '/'); pair && std::max(pair->first, pair->second) <= INT_MAX) {
        rate = media::fromAv({static_cast<int>(pair->first), static_cast<int>(pair->second)});
    } else if (const auto [value, rest] = parseDecimal(text); rest.empty() && value > 0 && value <= fastest) {
        const Rational ntsc{static_cast<int>(std::lround(value)) * 1000, 1001};
        const bool nearNtsc = value > 10 && std::abs(value - ntsc.value()) < 0.005;
        rate = media::fromAv(nearNtsc ? media::toAv(ntsc) : av_d2q(value, 1'000'000));
    }
    if (!rate.known() || rate.value() > fastest)
        refuse(text, "a rate like 24, 23.976 or 24000/1001, up to 1000");
    return rate;
}

std::pair<int64_t, int64_t> parseFrameRange(const std::string& text) {
    const bool open = text.ends_with(':');
    auto range = parsePair((text.starts_with(':') ? "0" : "") + text + (open ? "0" : ""), ':');
    if (range && open) range->second = media::FrameRange::unbounded;
    if (!range || range->first >= range->second) refuse(text, "a range like 100:200, 100: or :200");
    return *range;
}

std::pair<uint32_t, uint32_t> parsePictureSize(const std::string& text) {
    const auto size = parsePair(text, 'x');
    if (!size || size->first == 0 || size->second == 0) refuse(text, "a size like 1920x1080");
    checkPictureSize(size->first, size->second);
    return *size;
}

std::pair<uint32_t, uint32_t> parseOutputSize(const std::string& text) {
    try {
        return parsePictureSize(text);
    } catch (const DataError& error) {
        throw UsageError(error.what());
    }
}

Rectangle parseRegion(const std::string& text) {
    const size_t plus = text.find('+');
    const auto corner = plus != std::string::npos ? parsePair(text.substr(plus + 1), '+') : std::nullopt;
    if (!corner || std::max(corner->first, corner->second) > maxPictureSide)
        refuse(text, "a region like 1920x1080+960+540");
    const auto [width, height] = parseOutputSize(text.substr(0, plus));
    return {static_cast<uint32_t>(corner->first), static_cast<uint32_t>(corner->second), width, height};
}

uint32_t parseReduction(const std::string& text) {
    if (text != "1" && text != "2" && text != "4" && text != "8") refuse(text, "2, 4 or 8");
    return parseCount(text);
}

}  // namespace vulcine::cli
