#include "picture/recipes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "picture/color.hpp"

namespace vulcine {
namespace {

bool isSubsampled(const PixelFormat& format) {
    return format.chromaShiftX != 0 || format.chromaShiftY != 0;
}

bool needsWeights(const PixelFormat& from, const PixelFormat& to) {
    return from.model != ColorModel::Gray && (from.model == ColorModel::Rgb) != (to.model == ColorModel::Rgb);
}

ColorRange rangeOf(const VideoInfo& stream) {
    return stream.color.range != ColorRange::Unknown ? stream.color.range : defaultRange(stream.format);
}

/// Only the rows and columns of planes that exist are meaningful.
Matrix colorMatrix(const VideoInfo& source, const PixelFormat& to) {
    if (needsWeights(source.format, to)) {
        return to.model == ColorModel::Rgb ? lumaWeightsOf(source).toRgb() : lumaWeightsOf(source).fromRgb();
    }
    if (source.format.model != ColorModel::Gray) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const double others = to.model == ColorModel::Rgb ? 1 : 0;
    return {{{1, 0, 0}, {others, 0, 0}, {others, 0, 0}}};
}

/// `from` and `to` are the planes' subsampling shifts, and `siting` is as in SitingOffset.
Axis makeAxis(uint32_t sourceCount, int from, int to, int siting, bool interlaced) {
    const int fieldShift = interlaced && from != to ? 1 : 0;
    const int spacingShift = from + 1 + fieldShift;
    const int radiusShift = std::max(from, to) + 1 + fieldShift;
    return {.sourceCount = static_cast<int>(sourceCount),
            .sourceShift = from + 1,
            .targetShift = to + 1,
            .offset = siting * ((1 << to) - (1 << from)),
            .fieldShift = fieldShift,
            .radius = 1 << radiusShift,
            .taps = from == to ? 1 : 2 << (radiusShift - spacingShift),
            .weightBits = 2 * radiusShift - spacingShift};
}

class RecipeMaker {
public:
    RecipeMaker(const VideoInfo& source, const VideoInfo& target) : source_(source), target_(target) {}

    PlaneRecipe make(uint32_t plane) const {
        const PixelFormat& to = target_.format;
        const Quantization quantization = quantizationOf(to, plane, rangeOf(target_));
        PlaneRecipe recipe{.width = to.planeWidth(plane, target_.width),
                           .height = to.planeHeight(plane, target_.height),
                           .zero = quantization.zero,
                           .peak = to.isFloat() ? 1 : (1 << to.depth) - 1};
        if (isAlpha(plane) && !source_.format.alpha) recipe.zero = recipe.peak;

        const std::array<double, 4> shares = sharesOf(plane);
        std::array<double, 3> gains{};
        for (uint32_t from = 0; from < shares.size(); ++from) {
            if (shares[from] == 0) continue;
            const Quantization given = quantizationOf(source_.format, from, rangeOf(source_));
            gains.at(recipe.termCount) =
                std::ldexp(shares[from] * quantization.span / given.span, -fraction());
            recipe.terms[recipe.termCount++] = makeTerm(from, plane, given.zero);
        }
        recipe.copiesBits = recipe.termCount == 1 && !resamples(recipe.terms[0]);
        setGains(recipe, gains);
        return recipe;
    }

private:
    int fraction() const { return source_.format.isFloat() ? floatFraction : integerFraction; }

    bool isAlpha(uint32_t plane) const {
        return target_.format.alpha && plane + 1 == target_.format.planeCount();
    }

    /// How much of each source plane's value goes into a target plane's.
    std::array<double, 4> sharesOf(uint32_t plane) const {
        std::array<double, 4> shares{};
        if (!isAlpha(plane)) {
            std::ranges::copy(colorMatrix(source_, target_.format).at(plane), shares.begin());
        } else if (source_.format.alpha) {
            shares.at(source_.format.planeCount() - 1) = 1;
        }
        return shares;
    }

    Term makeTerm(uint32_t sourcePlane, uint32_t targetPlane, int zero) const {
        const PixelFormat& from = source_.format;
        const PixelFormat& to = target_.format;
        const SitingOffset siting = offsetOf(source_.color.siting);
        const bool interlaced =
            source_.fieldOrder == FieldOrder::TopFirst || source_.fieldOrder == FieldOrder::BottomFirst;
        return {.plane = sourcePlane,
                .zero = zero << fraction(),
                .across = makeAxis(from.planeWidth(sourcePlane, source_.width), from.shiftX(sourcePlane),
                                   to.shiftX(targetPlane), siting.across, false),
                .down = makeAxis(from.planeHeight(sourcePlane, source_.height), from.shiftY(sourcePlane),
                                 to.shiftY(targetPlane), siting.down, interlaced)};
    }

    /// The largest gain gets 30 bits, with which a sum of three terms fits 64.
    static void setGains(PlaneRecipe& recipe, const std::array<double, 3>& gains) {
        int exponent = 0;
        std::frexp(std::ranges::max(gains, {}, [](double gain) { return std::abs(gain); }), &exponent);
        recipe.fraction = 30 - exponent;
        for (uint32_t i = 0; i < recipe.termCount; ++i) {
            recipe.terms[i].gain = std::lround(std::ldexp(gains.at(i), recipe.fraction));
        }
    }

    const VideoInfo& source_;
    const VideoInfo& target_;
};

}  // namespace

VideoInfo convertedInfo(const VideoInfo& source, const PixelFormat& format) {
    const PixelFormat& from = source.format;
    VideoInfo target = source;
    target.format = format;
    target.layout = defaultLayout(format);
    if (format == from) return target;

    Color& color = target.color;
    if (format.model != from.model || format.isFloat() != from.isFloat()) color.range = defaultRange(format);
    if (needsWeights(from, format)) {
        const LumaWeights& weights = lumaWeightsOf(source);
        color.matrix = weights.code;
        target.details["conversion matrix"] =
            fmt::format("{}{}", weights.name, hasMatrixTag(source.color) ? "" : " (assumed)");
    }
    if (format.model == ColorModel::Rgb) color.matrix = 0;
    if (!isSubsampled(format)) {
        color.siting = ChromaSiting::Unknown;
    } else if (color.siting == ChromaSiting::Unknown &&
               (format.chromaShiftX != from.chromaShiftX || format.chromaShiftY != from.chromaShiftY)) {
        color.siting = ChromaSiting::Left;
    }
    return target;
}

std::vector<PlaneRecipe> planeRecipes(const VideoInfo& source, const VideoInfo& target) {
    std::vector<PlaneRecipe> recipes(target.format.planeCount());
    for (uint32_t plane = 0; plane < recipes.size(); ++plane)
        recipes[plane] = RecipeMaker(source, target).make(plane);
    return recipes;
}

bool resamples(const Term& term) {
    return term.across.taps > 1 || term.down.taps > 1;
}

}  // namespace vulcine
