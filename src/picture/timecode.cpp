#include "picture/timecode.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <fmt/format.h>

#include "vulcine/error.hpp"

namespace vulcine {
namespace {

/// How time addresses count at one rate. Drop-frame skips the first few addresses of each minute
/// that is not a multiple of ten.
struct Counting {
    int64_t perSecond;
    int64_t skipped;

    int64_t perMinute() const { return 60 * perSecond - skipped; }
    int64_t perTenMinutes() const { return 10 * perMinute() + skipped; }
    int64_t perDay() const { return 24 * 6 * perTenMinutes(); }

    int64_t frameAt(const Timecode& address) const {
        const int64_t minutes = 60 * address.hours + address.minutes;
        return (60 * minutes + address.seconds) * perSecond + address.frames -
               skipped * (minutes - minutes / 10);
    }

    Timecode addressOf(int64_t frame) const {
        const int64_t shortMinutes = 9 * (frame / perTenMinutes()) +
                                     std::max<int64_t>(frame % perTenMinutes() - skipped, 0) / perMinute();
        const int64_t number = frame + skipped * shortMinutes;
        const int seconds = number / perSecond;
        return {seconds / 3600, seconds / 60 % 60, seconds % 60, static_cast<int>(number % perSecond)};
    }
};

bool hasShape(std::string_view text, std::string_view shape) {
    return std::ranges::equal(text, shape, [](char letter, char wanted) {
        if (wanted == '0') return letter >= '0' && letter <= '9';
        return letter == ':' || letter == wanted;
    });
}

constexpr uint32_t dropFrameFlag = 0x40;
constexpr uint32_t digitBits = 0x3f7f7f3f;

int framesPerCount(Rational rate) {
    return rate.known() && rate.value() > 30 ? 2 : 1;
}

uint32_t secondOfPairFlag(Rational rate) {
    if (framesPerCount(rate) == 1) return 0;
    return rate.value() == 50 ? 0x80000000 : 0x8000;
}

}  // namespace

std::optional<Timecode> Timecode::parse(const std::string& text) {
    if (!hasShape(text, "00:00:00;00") && !hasShape(text, "00:00:00;000")) return std::nullopt;
    const auto number = [&](size_t start) { return std::stoi(text.substr(start)); };
    const Timecode address{number(0), number(3), number(6), number(9), text[8] == ';'};
    if (address.hours > 23 || address.minutes > 59 || address.seconds > 59) return std::nullopt;
    return address;
}

std::string Timecode::text() const {
    return fmt::format("{:02}:{:02}:{:02}{}{:02}", hours, minutes, seconds, dropFrame ? ';' : ':', frames);
}

Timecode Timecode::advanced(int64_t count, Rational frameRate) const {
    if (count == 0) return *this;
    if (!frameRate.known()) throw UsageError("a timecode cannot advance without a frame rate");
    const int64_t perSecond = std::max<int64_t>(std::llround(frameRate.value()), 1);
    const Counting counting{perSecond, dropFrame && perSecond % 30 == 0 ? perSecond / 15 : 0};
    const int64_t day = counting.perDay();
    Timecode address = counting.addressOf((counting.frameAt(*this) + count % day + day) % day);
    address.dropFrame = dropFrame;
    return address;
}

std::optional<Timecode> readTimecode(uint32_t word, Rational rate) {
    const std::string digits = fmt::format("{:08x}", word & digitBits);
    const bool dropFrame =
        (word & dropFrameFlag) != 0 && (!rate.known() || std::lround(rate.value()) % 30 == 0);
    auto timecode =
        Timecode::parse(fmt::format("{}:{}:{}{}{}", digits.substr(0, 2), digits.substr(2, 2),
                                    digits.substr(4, 2), dropFrame ? ';' : ':', digits.substr(6)));
    if (!timecode || !rate.known()) return timecode;
    timecode->frames = timecode->frames * framesPerCount(rate) + ((word & secondOfPairFlag(rate)) != 0);
    if (timecode->frames >= std::ceil(rate.value())) return std::nullopt;
    return timecode;
}

std::optional<uint32_t> timecodeWord(const Timecode& timecode, Rational rate) {
    const int count = timecode.frames / framesPerCount(rate);
    if (count > 39) return std::nullopt;
    uint32_t word = 0;
    for (const int number : {timecode.hours, timecode.minutes, timecode.seconds, count}) {
        word = word << 8 | number / 10 << 4 | number % 10;
    }
    return word | (timecode.dropFrame ? dropFrameFlag : 0) | timecode.frames % 2 * secondOfPairFlag(rate);
}

}  // namespace vulcine
