#include <climits>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "codecs/dpx/tags.hpp"
#include "picture/timecode.hpp"

namespace vulcine::dpx {
namespace {

Rational reduced(int num, int den) {
    const int divisor = std::gcd(num, den);
    return {num / divisor, den / divisor};
}

/// The ratio that a writer meant by a float. Unknown for one that is unset or absurd.
Rational rateOf(float stored) {
    if (!(stored >= 0.001F && stored <= 100000)) return {};
    const double rate = stored;
    const int nominal = std::lround(rate * 1.001);
    // Wide enough for 23.98.
    if (std::abs(rate - nominal / 1.001) < std::min(0.005, rate / 4000) && rate != std::round(rate)) {
        return reduced(nominal * 1000, 1001);
    }
    for (int den = 1; den < 1000; ++den) {
        const Rational ratio{static_cast<int>(std::lround(rate * den)), den};
        if (static_cast<float>(ratio.value()) == stored) return ratio;
    }
    return reduced(std::lround(rate * 1000), 1000);
}

std::string rateSource(Rational film, Rational television) {
    if (!film.known()) return television.known() ? "from the television header" : "absent from the header";
    if (!television.known()) return "from the film header";
    if (film == television) return "from the film and television headers";
    return fmt::format("from the film header ({:g}), in conflict with the television header ({:g})",
                       film.value(), television.value());
}

FieldOrder fieldOrderOf(const Header& header) {
    if (header.interlace == 0) return FieldOrder::Progressive;
    if (header.interlace == 1 && header.fieldNumber == 1) return FieldOrder::TopFirst;
    if (header.interlace == 1 && header.fieldNumber == 2) return FieldOrder::BottomFirst;
    return FieldOrder::Unknown;
}

Rational aspectOf(const Header& header) {
    const auto isValid = [](uint32_t term) { return term > 0 && term <= INT_MAX; };
    if (!isValid(header.aspectHorizontal) || !isValid(header.aspectVertical)) return {};
    return reduced(header.aspectHorizontal, header.aspectVertical);
}

}  // namespace

void readTiming(const Header& header, VideoInfo& stream) {
    const Rational film = rateOf(header.filmRate);
    const Rational television = rateOf(header.televisionRate);
    const Rational rate = film.known() ? film : television;
    if (!stream.frameRate.known()) stream.frameRate = rate;
    stream.details["frame rate"] =
        stream.frameRate == rate ? rateSource(film, television) : "given, not taken from the header";

    // A timecode belongs to the television header, and counts at its rate.
    const Rational timecodeRate = television.known() ? television : film.known() ? film : stream.frameRate;
    if (!stream.timecode) stream.timecode = readTimecode(header.timecode, timecodeRate);
    if (!stream.sampleAspect.known()) stream.sampleAspect = aspectOf(header);
    if (stream.fieldOrder == FieldOrder::Unknown) stream.fieldOrder = fieldOrderOf(header);
    if (stream.fieldOrder == FieldOrder::Unknown && header.interlace == 1) {
        stream.details["interlace"] = "2:1, with no field order";
    }
}

void writeTiming(const VideoInfo& stream, uint64_t index, Header& header) {
    const Rational rate = stream.frameRate;
    if (rate.known()) header.filmRate = header.televisionRate = static_cast<float>(rate.value());
    if (stream.timecode && (rate.known() || index == 0)) {
        header.timecode = timecodeWord(stream.timecode->advanced(index, rate), rate).value_or(undefined32);
    }
    if (stream.sampleAspect.known()) {
        header.aspectHorizontal = stream.sampleAspect.num;
        header.aspectVertical = stream.sampleAspect.den;
    }
    if (stream.fieldOrder == FieldOrder::Progressive) {
        header.interlace = header.fieldNumber = 0;
    } else if (stream.fieldOrder != FieldOrder::Unknown) {
        header.interlace = 1;
        header.fieldNumber = stream.fieldOrder == FieldOrder::TopFirst ? 1 : 2;
    }
}

}  // namespace vulcine::dpx
