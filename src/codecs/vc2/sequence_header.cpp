#include "codecs/vc2/sequence_header.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <fmt/format.h>

#include "codecs/vc2/bits.hpp"
#include "picture/color.hpp"

namespace vulcine::vc2 {
namespace {

constexpr uint32_t lowDelayProfile = 0;
constexpr uint32_t highQualityProfile = 3;
constexpr int identityMatrix = 0;  // In H.273.

/// Annex B. The last four are indices of presets.
struct BaseFormat {
    uint32_t width;
    uint32_t height;
    uint32_t chromaFormat;
    bool interlaced;
    bool topFirst;
    uint32_t frameRate;
    uint32_t sampleAspect;
    uint32_t signalRange;
    uint32_t color;
};

constexpr std::array<BaseFormat, 23> baseFormats{{
    {640, 480, 2, false, false, 1, 1, 1, 0},  {176, 120, 2, false, false, 9, 2, 1, 1},
    {176, 144, 2, false, true, 10, 3, 1, 2},  {352, 240, 2, false, false, 9, 2, 1, 1},
    {352, 288, 2, false, true, 10, 3, 1, 2},  {704, 480, 2, false, false, 9, 2, 1, 1},
    {704, 576, 2, false, true, 10, 3, 1, 2},  {720, 480, 1, true, false, 4, 2, 3, 1},
    {720, 576, 1, true, true, 3, 3, 3, 2},    {1280, 720, 1, false, true, 7, 1, 3, 3},
    {1280, 720, 1, false, true, 6, 1, 3, 3},  {1920, 1080, 1, true, true, 4, 1, 3, 3},
    {1920, 1080, 1, true, true, 3, 1, 3, 3},  {1920, 1080, 1, false, true, 7, 1, 3, 3},
    {1920, 1080, 1, false, true, 6, 1, 3, 3}, {2048, 1080, 0, false, true, 2, 1, 4, 4},
    {4096, 2160, 0, false, true, 2, 1, 4, 4}, {3840, 2160, 1, false, true, 7, 1, 3, 5},
    {3840, 2160, 1, false, true, 6, 1, 3, 5}, {7680, 4320, 1, false, true, 7, 1, 3, 5},
    {7680, 4320, 1, false, true, 6, 1, 3, 5}, {1920, 1080, 1, false, true, 1, 1, 3, 3},
    {720, 486, 1, true, false, 4, 2, 3, 3},
}};

// 11.4.6 to 11.4.9. These three count from 1, since 0 announces custom values.
constexpr std::array<Rational, 16> frameRates{{{24000, 1001},
                                               {24, 1},
                                               {25, 1},
                                               {30000, 1001},
                                               {30, 1},
                                               {50, 1},
                                               {60000, 1001},
                                               {60, 1},
                                               {15000, 1001},
                                               {25, 2},
                                               {48, 1},
                                               {48000, 1001},
                                               {96, 1},
                                               {100, 1},
                                               {120000, 1001},
                                               {120, 1}}};
constexpr std::array<Rational, 6> sampleAspects{{{1, 1}, {10, 11}, {12, 11}, {40, 33}, {16, 11}, {4, 3}}};

/// The offset and excursion of luma, then of chroma.
using SignalRange = std::array<uint32_t, 4>;
constexpr std::array<SignalRange, 8> signalRanges{{{0, 255, 128, 255},
                                                   {16, 219, 128, 224},
                                                   {64, 876, 512, 896},
                                                   {256, 3504, 2048, 3584},
                                                   {0, 1023, 512, 1023},
                                                   {0, 4095, 2048, 4095},
                                                   {4096, 56064, 32768, 57344},
                                                   {0, 65535, 32768, 65535}}};
constexpr uint32_t signalRangesBeforeVersion3 = 4;

// 11.4.10, as code points of H.273. The editions differ on the matrix of D-Cinema.
constexpr std::array<int, 5> primaries{1, 6, 5, 10, 9};
constexpr std::array<int, 5> matrices{1, 6, 8, identityMatrix, 9};
constexpr std::array<int, 6> transfers{1, 12, 8, 17, 16, 18};
constexpr std::array<Color, 8> colors{{{1, 1, 1},
                                       {6, 1, 6},
                                       {5, 1, 6},
                                       {1, 1, 1},
                                       {10, 17, Color::unspecified},
                                       {9, 1, 9},
                                       {9, 16, 9},
                                       {9, 18, 9}}};

template <class Table>
auto presetOf(const Table& table, uint32_t index, const char* name) {
    if (index >= table.size()) throw DataError(fmt::format("the sequence header has an unknown {}", name));
    return table[index];
}

/// What VC-2 has no name for is written as HDTV.
uint32_t indexOf(std::span<const int> table, int code) {
    return (std::ranges::find(table, code) - table.begin()) % table.size();
}

/// Replaces the code points of H.273 that only repeat one that VC-2 has.
Color withoutSynonyms(Color color) {
    if (color.primaries == 7) color.primaries = 6;
    if (color.transfer == 6 || color.transfer == 14 || color.transfer == 15) color.transfer = 1;
    if (color.matrix == 5) color.matrix = 6;
    return color;
}

std::array<uint32_t, 3> indicesOf(const Color& tags) {
    const Color color = withoutSynonyms(tags);
    return {indexOf(primaries, color.primaries), indexOf(matrices, color.matrix),
            indexOf(transfers, color.transfer)};
}

Rational readRatio(HeaderReader& reader, std::span<const Rational> presets, uint32_t index,
                   const char* name) {
    if (reader.flag()) index = reader.number();
    if (index != 0) return presetOf(presets, index - 1, name);
    const uint32_t numerator = reader.number();
    const uint32_t denominator = reader.number();
    if (denominator == 0 || std::max(numerator, denominator) > INT_MAX) return {};
    return {static_cast<int>(numerator), static_cast<int>(denominator)};
}

SignalRange readSignalRange(HeaderReader& reader, uint32_t index) {
    if (reader.flag()) index = reader.number();
    if (index != 0) return presetOf(signalRanges, index - 1, "signal range");
    SignalRange range;
    for (uint32_t& value : range) value = reader.number();
    return range;
}

Color readColor(HeaderReader& reader, uint32_t index) {
    if (!reader.flag()) return colors[index];
    index = reader.number();
    Color color = presetOf(colors, index, "colour specification");
    if (index != 0) return color;
    if (reader.flag()) color.primaries = presetOf(primaries, reader.number(), "set of primaries");
    if (reader.flag()) color.matrix = presetOf(matrices, reader.number(), "colour matrix");
    if (reader.flag()) color.transfer = presetOf(transfers, reader.number(), "transfer function");
    return color;
}

/// 11.4.1
void readSourceParameters(HeaderReader& reader, SequenceHeader& header) {
    const BaseFormat base = presetOf(baseFormats, reader.number(), "base format");
    const bool resized = reader.flag();
    header.width = resized ? reader.number() : base.width;
    header.height = resized ? reader.number() : base.height;
    header.chromaFormat = reader.flag() ? reader.number() : base.chromaFormat;
    header.interlaced = reader.flag() ? reader.number() != 0 : base.interlaced;
    header.topFirst = base.topFirst;
    header.frameRate = readRatio(reader, frameRates, base.frameRate, "frame rate");
    header.sampleAspect = readRatio(reader, sampleAspects, base.sampleAspect, "pixel aspect");
    for (int cleanArea = reader.flag() ? 4 : 0; cleanArea > 0; --cleanArea) reader.number();
    const SignalRange range = readSignalRange(reader, base.signalRange);
    header.lumaDepth = std::bit_width(range[1]);
    header.chromaDepth = std::bit_width(range[3]);
    header.color = readColor(reader, base.color);
    header.color.range = range[0] == 0 ? ColorRange::Full : ColorRange::Limited;
}

void writeSignalRange(HeaderWriter& writer, const SequenceHeader& header) {
    const Quantization luma = quantizationOf(header.format(), 0, header.color.range);
    const Quantization chroma = quantizationOf(header.format(), 1, header.color.range);
    SignalRange range;
    std::ranges::copy(std::array{luma.zero, luma.span, chroma.zero, chroma.span}, range.begin());
    const uint32_t preset = std::ranges::find(signalRanges, range) - signalRanges.begin();
    if (preset < signalRangesBeforeVersion3) {
        writer.custom({preset + 1});
    } else {
        writer.custom({0, range[0], range[1], range[2], range[3]});
    }
}

void writeRatio(HeaderWriter& writer, Rational ratio) {
    writer.custom({0, static_cast<uint32_t>(ratio.num), static_cast<uint32_t>(ratio.den)});
}

}  // namespace

PixelFormat SequenceHeader::format() const {
    return {chromaFormat == 0 && color.matrix == identityMatrix ? ColorModel::Rgb : ColorModel::YCbCr,
            std::max({lumaDepth, chromaDepth, 8U}), false, std::min(chromaFormat, 1U), chromaFormat / 2};
}

FieldOrder SequenceHeader::fieldOrder() const {
    return !interlaced ? FieldOrder::Progressive : topFirst ? FieldOrder::TopFirst : FieldOrder::BottomFirst;
}

bool SequenceHeader::dividesEvenly() const {
    return width % (1U << format().chromaShiftX) == 0 &&
           height % (picturesInFrame() << format().chromaShiftY) == 0;
}

SequenceHeader readSequenceHeader(std::span<const uint8_t> bytes) {
    HeaderReader reader(bytes);
    SequenceHeader header{.version = reader.number()};
    reader.number();  // The minor version.
    const uint32_t profile = reader.number();
    if (profile != lowDelayProfile && profile != highQualityProfile)
        throw UnsupportedData(fmt::format("profile {} is Dirac's, and not one of VC-2", profile));
    header.lowDelay = profile == lowDelayProfile;
    reader.number();  // The level.
    readSourceParameters(reader, header);
    const uint32_t codingMode = reader.number();
    header.fields = codingMode == 1;

    if (codingMode > 1 || header.chromaFormat > 2 || header.lumaDepth == 0 || header.chromaDepth == 0)
        throw DataError("the sequence header is invalid");
    checkPictureSize(header.width, header.height);
    if (header.format().depth > 16) throw UnsupportedData("VC-2 of over 16 bits is not supported");
    if (!header.dividesEvenly())
        throw UnsupportedData("the frame does not divide evenly into its chroma samples and fields");
    return header;
}

std::vector<uint8_t> writeSequenceHeader(const SequenceHeader& header) {
    HeaderWriter writer;
    // Level 0 is unconstrained. Only the base format can say which field is first.
    const uint32_t profile = header.lowDelay ? lowDelayProfile : highQualityProfile;
    for (const uint32_t value : {header.version, 0U, profile, 0U, header.topFirst ? 2U : 0U})
        writer.number(value);
    writer.custom({header.width, header.height});
    writer.custom({header.chromaFormat});
    writer.custom({header.interlaced ? 1U : 0U});
    writeRatio(writer, header.frameRate);
    writeRatio(writer, header.sampleAspect);
    writer.custom({header.width, header.height, 0, 0});
    writeSignalRange(writer, header);
    writer.custom({0});
    for (const uint32_t index : indicesOf(header.color)) writer.custom({index});
    writer.number(header.fields ? 1 : 0);
    return writer.bytes();
}

std::string unnamedTags(const Color& tags) {
    const Color color = withoutSynonyms(tags);
    std::string text;
    const auto check = [&](const char* name, std::span<const int> table, int code) {
        if (code != Color::unspecified && std::ranges::count(table, code) == 0)
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, code);
    };
    check("primaries", primaries, color.primaries);
    check("transfer", transfers, color.transfer);
    check("matrix", matrices, color.matrix);
    return text;
}

uint32_t versionFor(const Color& color) {
    return std::ranges::max(indicesOf(color)) > 3 ? 3 : 1;
}

}  // namespace vulcine::vc2
