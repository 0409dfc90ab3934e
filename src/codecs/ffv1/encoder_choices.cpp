#include "codecs/ffv1/encoder_choices.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "codecs/ffv1/frame_header.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {
namespace {

constexpr uint32_t mostSlices = 1024;                  // FFmpeg decodes no more.
constexpr uint32_t pixelsPerSlice = 8100;              // UHD then has 1,024.
constexpr uint32_t mostRankedPixels = 1 << 19;         // Their differences then fit symbols.glsl.
constexpr uint32_t mostPixelsInFewSlices = 352 * 288;  // 5

// A small slice has too few samples to train hundreds of contexts. These sets have 14 to 38, which also
// stay in a GPU's cache. Each suits noisier content than the one before, and every slice picks its own
// by the mean bit length of its differences.
const std::vector<QuantizationSet> smallSets{
    {{{{1, 3}, {1, 3}, {1}}}}, {{{{3, 9}, {3, 9}, {3}}}}, {{{{8}, {8}, {8}}}}, {{{{20}, {20}, {20}}}}};
const std::vector<QuantizationSet> largeSets{{{{{1, 3}, {1, 3}, {1, 3}, {1}, {1}}}},
                                             {{{{3, 9}, {3, 9}, {3}, {3}, {3}}}},
                                             {{{{8, 24}, {8, 24}, {8}, {8}, {8}}}},
                                             {{{{20, 60}, {20, 60}, {20}, {20}, {20}}}}};
constexpr std::array<double, encoderSets - 1> activityLimits{1.4, 2.4, 3.3};

/// Context 0 starts a run, so it must mean that the neighbours are equal.
QuantizationSet golombSet(bool large) {
    const std::vector<uint8_t> fine{1, 3, 7, 21};
    const std::vector<uint8_t> coarse{1, 4};
    if (large) return {{fine, fine, {1}, {2}, {2}}};
    return {{fine, fine, coarse}};
}

void checkFormat(const VideoInfo& stream, Coder coder) {
    const PixelFormat& format = stream.format;
    if (format.isFloat() && format.model == ColorModel::YCbCr) {
        throw UsageError("FFV1 cannot hold YCbCr floats; choose another format, as in --pix-fmt gbrpf32le");
    }
    if (format.model == ColorModel::Bayer && (stream.width | stream.height) % 2 != 0) {
        throw UsageError("FFV1 cannot hold a mosaic of odd width or height");
    }
    // 4.2.3 advises against the coder above 8 bits, and at 16 decoders disagree about it.
    if (coder == Coder::Golomb && format.depth >= 16) {
        throw UsageError("FFV1's Golomb-Rice coder is not safe from 16 bits up; use the range coder");
    }
}

/// How badly `count` slices suit one direction of the picture, if they can be used at all.
std::optional<double> awkwardness(uint32_t pixels, uint32_t count, uint32_t shift) {
    if (count > divideUp(pixels, 1U << shift) || !coversChroma(pixels, (count - 1) * pixels / count, shift)) {
        return std::nullopt;
    }
    for (uint32_t slice = 1; slice < count; ++slice) {
        // A border within a chroma sample has both slices code it.
        if (slice * pixels / count % (1U << shift) != 0) return 0.5;
    }
    return pixels % count == 0 ? 0 : 0.02;
}

/// The raster closest to `wanted` slices, or with `exact` the best of those that have so many.
std::optional<Cells> chooseRaster(const VideoInfo& stream, uint32_t wanted, bool exact) {
    const uint32_t fewest = uint64_t{stream.width} * stream.height > mostPixelsInFewSlices ? 4 : 1;
    const Parameters coded{.format = stream.format};
    std::optional<Cells> best;
    double bestCost = 0;
    for (uint32_t rows = 1; rows <= mostSlices; ++rows) {
        const auto down = awkwardness(stream.height, rows, coded.shiftY(1));
        for (uint32_t columns = 1; down && columns * rows <= std::min(2 * wanted, mostSlices); ++columns) {
            const uint32_t count = columns * rows;
            if (count < fewest || (exact && count != wanted)) continue;
            const auto across = awkwardness(stream.width, columns, coded.shiftX(1));
            const uint32_t area = divideUp(stream.width, columns) * divideUp(stream.height, rows);
            if (!across || (stream.format.depth == 32 && area > mostRankedPixels)) continue;
            const double shape = 1.0 * stream.width / columns / (1.0 * stream.height / rows);
            // MediaConch fails a raster with more rows than columns, though the RFC allows it.
            const double cost = (rows > columns ? 100 : 0) + *across + *down +
                                std::abs(std::log(1.0 * count / wanted)) +
                                std::abs(std::log(shape / (16.0 / 9))) / 4;
            if (!best || cost < bestCost) {
                best = {.columns = columns, .rows = rows};
                bestCost = cost;
            }
        }
    }
    return best;
}

Cells requestedRaster(const VideoInfo& stream, const std::string& text) {
    uint32_t count = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), count);
    if (parsed.ptr != text.data() + text.size() || count < 1 || count > mostSlices) {
        throw UsageError(fmt::format("slices must be a number from 1 to {}, not '{}'", mostSlices, text));
    }
    const uint64_t rawBytes = layoutSize(defaultLayout(stream.format), stream.width, stream.height) /
                              stream.format.bytesPerSample() * (stream.format.depth + 2) / 8;
    const auto raster = rawBytes / count < largestSlice ? chooseRaster(stream, count, true) : std::nullopt;
    if (!raster) {
        throw UsageError(fmt::format("FFV1 cannot cut a {}x{} {} picture into {} slices; try another number",
                                     stream.width, stream.height, defaultLayout(stream.format), count));
    }
    return *raster;
}

Cells defaultRaster(const VideoInfo& stream) {
    const uint32_t wanted = std::clamp(stream.width * stream.height / pixelsPerSlice, 1U, mostSlices);
    const auto raster = chooseRaster(stream, wanted, false);
    if (!raster) throw UsageError("the picture is too large for FFV1 with floats");
    return *raster;
}

}  // namespace

Parameters chooseParameters(const VideoInfo& stream, const Settings& settings) {
    const bool golomb = chooseSetting(settings, "coder", {"range", "golomb"}) == 1;
    const bool large = chooseSetting(settings, "context", {"small", "large", "0", "1"}) % 2 == 1;
    const Coder coder = golomb ? Coder::Golomb : Coder::RangeCustom;
    checkFormat(stream, coder);
    const auto slices = settings.find("slices");
    const Cells raster =
        slices != settings.end() ? requestedRaster(stream, slices->second) : defaultRaster(stream);
    const bool draft = stream.format.isFloat() || stream.format.model == ColorModel::Bayer;
    return {.version = draft ? 4U : 3U,
            .microVersion = draft ? latestDraft : 4,
            .coder = coder,
            .transitions = golomb ? defaultTransitions : alternativeTransitions,
            .format = stream.format,
            .columns = raster.columns,
            .rows = raster.rows,
            .sets = golomb  ? std::vector{golombSet(large)}
                    : large ? largeSets
                            : smallSets,
            .sliceCrcs = true,
            .crcPrefix = draft ? crcrefWord : 0,
            .intra = true};
}

SliceHeaders chooseSliceHeaders(const VideoInfo& stream, const Parameters& parameters) {
    // 4.6.8, 4.6.9: an unknown aspect is written as zeros.
    const Rational aspect = stream.sampleAspect.known() ? stream.sampleAspect : Rational{0, 0};
    SliceHeaders headers{.columns = parameters.columns,
                         .setIndexCount = parameters.setIndexCount(),
                         .pictureStructure = pictureStructure(stream.fieldOrder),
                         .aspectNumerator = static_cast<uint32_t>(aspect.num),
                         .aspectDenominator = static_cast<uint32_t>(aspect.den),
                         .chromaShiftX = parameters.shiftX(1),
                         .chromaShiftY = parameters.shiftY(1),
                         .contextPlaneCount = parameters.contextPlanes(),
                         .version4Fields = parameters.version < 4       ? 0U
                                           : parameters.isTransformed() ? 4U
                                                                        : 2U};
    for (size_t set = 0; set < activityLimits.size(); ++set) {
        const bool hasNext = set + 1 < parameters.sets.size();
        headers.activityLimits[set] = hasNext ? static_cast<uint32_t>(activityLimits[set] * 256) : UINT32_MAX;
    }
    return headers;
}

}  // namespace vulcine::ffv1
