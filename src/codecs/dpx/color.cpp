#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "codecs/dpx/tags.hpp"
#include "vulcine/error.hpp"

namespace vulcine::dpx {
namespace {

constexpr int unspecified = Color::unspecified;
constexpr uint8_t userDefined = 0;
constexpr uint8_t lumaDescriptor = 6;

constexpr const char* descriptorTag = "DPX_DESCRIPTOR";
constexpr const char* transferTag = "DPX_TRANSFER";
constexpr const char* colorimetricTag = "DPX_COLORIMETRIC";
constexpr const char* lowCodeTag = "DPX_REFERENCE_LOW_CODE";
constexpr const char* highCodeTag = "DPX_REFERENCE_HIGH_CODE";
constexpr const char* codeDepthTag = "DPX_REFERENCE_DEPTH";
constexpr const char* lowQuantityTag = "DPX_REFERENCE_LOW_QUANTITY";
constexpr const char* highQuantityTag = "DPX_REFERENCE_HIGH_QUANTITY";

/// A DPX code and its meaning in H.273. Codes from 13 on are those of ST 268-2.
struct Code {
    uint8_t dpx;
    int meaning;               ///< The transfer or the primaries.
    int matrix = unspecified;  ///< What the code also says of YCbCr.
};

// Where several codes mean the same, the first is written.
constexpr std::array<Code, 16> transfers{{
    {2, 8},  // Linear
    {6, 1},  // BT.709
    {5, 1},
    {8, 6},  // BT.601
    {7, 6},
    {9, 6},
    {10, 5},   // PAL
    {14, 14},  // BT.2020
    {14, 15},
    {15, 14, 10},
    {16, 11},  // xvYCC
    {17, 16},  // PQ
    {18, 16, 14},
    {19, 18},  // HLG
    {20, 18, 14},
    {22, 13},  // sRGB
}};

constexpr std::array<Code, 9> colorimetrics{{
    {6, 1, 1},  // BT.709
    {5, 1, 1},
    {7, 5, 5},  // BT.601, 625 lines
    {10, 5, 5},
    {8, 6, 6},  // BT.601, 525 lines
    {9, 6, 6},
    {14, 9, 9},  // BT.2020
    {15, 12},    // P3 D65
    {16, 11},    // P3 DCI
}};

Code lookUp(std::span<const Code> codes, uint8_t dpx) {
    const auto found = std::ranges::find(codes, dpx, &Code::dpx);
    return found != codes.end() ? *found : Code{dpx, unspecified};
}

bool isBt601(int matrix) {
    return matrix == 5 || matrix == 6;
}

/// The code that says most of a meaning and a matrix. Where none says both, one for the matrix is
/// better, since the samples cannot be read without it.
uint8_t codeFor(std::span<const Code> codes, int meaning, int matrix) {
    const auto fit = [&](const Code& code) {
        const bool sameMatrix = matrix != unspecified && code.matrix == matrix;
        const bool sameWeights = sameMatrix || (isBt601(code.matrix) && isBt601(matrix));
        return 4 * sameWeights + 2 * (code.meaning == meaning) + sameMatrix;
    };
    const Code best = std::ranges::max(codes, {}, fit);
    return fit(best) > 0 ? best.dpx : userDefined;
}

int matrixOf(const VideoInfo& stream) {
    return stream.format.model == ColorModel::YCbCr ? stream.color.matrix : unspecified;
}

uint8_t transferFor(const VideoInfo& stream) {
    return codeFor(transfers, stream.color.transfer, matrixOf(stream));
}

uint8_t colorimetricFor(const VideoInfo& stream) {
    return codeFor(colorimetrics, stream.color.primaries, matrixOf(stream));
}

/// The codes of black and white.
using Levels = std::pair<uint32_t, uint32_t>;

Levels levelsOf(ColorRange range, uint32_t depth) {
    if (range == ColorRange::Unknown || depth == 32) return {undefined32, undefined32};
    if (range == ColorRange::Full) return {0, (1U << depth) - 1};
    return {16U << (depth - 8), 235U << (depth - 8)};
}

ColorRange rangeOf(double black, double white, uint32_t depth) {
    for (const ColorRange range : {ColorRange::Limited, ColorRange::Full}) {
        const auto [low, high] = levelsOf(range, depth);
        if (low != undefined32 && black == low && white == high) return range;
    }
    return ColorRange::Unknown;
}

template <class Number>
std::optional<Number> numberTag(const VideoInfo& stream, const char* name) {
    const auto found = stream.tags.find(name);
    if (found == stream.tags.end()) return std::nullopt;
    const std::string& text = found->second;
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
        throw UsageError(fmt::format("the tag {} cannot be '{}'", name, text));
    }
    return number;
}

/// A tag's code, unless the stream's colour has since changed to something that contradicts it.
uint8_t taggedCode(const VideoInfo& stream, const char* name, std::span<const Code> codes, uint8_t derived) {
    const std::optional<uint8_t> tagged = numberTag<uint8_t>(stream, name);
    if (!tagged) return derived;
    const bool agrees =
        derived == userDefined || lookUp(codes, *tagged).meaning == lookUp(codes, derived).meaning;
    return agrees ? *tagged : derived;
}

void readReferences(const Header& header, VideoInfo& stream) {
    const auto keep = [&](const char* name, auto value) { stream.tags.emplace(name, fmt::to_string(value)); };
    const Levels codes{header.lowCode, header.highCode};
    const bool codesAreSet = header.lowCode != header.highCode;
    if (codesAreSet && codes != levelsOf(stream.color.range, header.depth)) {
        keep(lowCodeTag, header.lowCode);
        keep(highCodeTag, header.highCode);
        keep(codeDepthTag, header.depth);
    }
    if (std::isfinite(header.lowQuantity) && std::isfinite(header.highQuantity) &&
        header.lowQuantity != header.highQuantity) {
        keep(lowQuantityTag, header.lowQuantity);
        keep(highQuantityTag, header.highQuantity);
    }
}

/// A tagged reference code at the header's depth, to which the samples may have been converted.
uint32_t referenceCode(const VideoInfo& stream, const char* name, uint32_t depth, uint32_t otherwise) {
    const std::optional<uint32_t> code = numberTag<uint32_t>(stream, name);
    const uint32_t codeDepth = numberTag<uint32_t>(stream, codeDepthTag).value_or(depth);
    if (!code) return otherwise;
    if (codeDepth == depth || *code == undefined32) return *code;
    if (codeDepth < 8 || codeDepth > 16 || depth == 32) return otherwise;
    if (stream.color.range == ColorRange::Limited)
        return std::lround(*code * std::exp2(1.0 * depth - codeDepth));
    return std::lround(*code * (std::exp2(depth) - 1) / (std::exp2(codeDepth) - 1));
}

}  // namespace

void readColor(const Header& header, VideoInfo& stream) {
    const Code transfer = lookUp(transfers, header.transfer);
    const Code colorimetric = lookUp(colorimetrics, header.colorimetric);
    Color& color = stream.color;
    if (color.transfer == unspecified) color.transfer = transfer.meaning;
    if (color.primaries == unspecified) color.primaries = colorimetric.meaning;
    if (color.matrix == unspecified && stream.format.model == ColorModel::Rgb) color.matrix = 0;
    if (color.matrix == unspecified && stream.format.model == ColorModel::YCbCr) {
        color.matrix = transfer.matrix != unspecified ? transfer.matrix : colorimetric.matrix;
    }
    if (color.range == ColorRange::Unknown)
        color.range = rangeOf(header.blackLevel, header.whiteLevel, header.depth);
    if (color.range == ColorRange::Unknown)
        color.range = rangeOf(header.lowCode, header.highCode, header.depth);

    const auto keepUnless = [&](const char* name, uint8_t code, bool implied) {
        if (!implied && code != undefined8) stream.tags.emplace(name, std::to_string(code));
    };
    keepUnless(transferTag, header.transfer, header.transfer == transferFor(stream));
    keepUnless(colorimetricTag, header.colorimetric, header.colorimetric == colorimetricFor(stream));
    keepUnless(descriptorTag, header.descriptor, header.descriptor >= lumaDescriptor);
    readReferences(header, stream);
}

void writeColor(const VideoInfo& stream, Header& header) {
    header.transfer = taggedCode(stream, transferTag, transfers, transferFor(stream));
    header.colorimetric = taggedCode(stream, colorimetricTag, colorimetrics, colorimetricFor(stream));
    const uint8_t descriptor = numberTag<uint8_t>(stream, descriptorTag).value_or(0);
    if (header.descriptor == lumaDescriptor && descriptor >= 1 && descriptor <= 4)
        header.descriptor = descriptor;

    const auto [black, white] = levelsOf(stream.color.range, header.depth);
    if (black != undefined32) {
        header.blackLevel = static_cast<float>(black);
        header.whiteLevel = static_cast<float>(white);
    }
    header.lowCode = referenceCode(stream, lowCodeTag, header.depth, black);
    header.highCode = referenceCode(stream, highCodeTag, header.depth, white);
    header.lowQuantity = numberTag<float>(stream, lowQuantityTag).value_or(undefinedFloat);
    header.highQuantity = numberTag<float>(stream, highQuantityTag).value_or(undefinedFloat);
}

}  // namespace vulcine::dpx
