#include "picture/recipes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "picture/color.hpp"
#include "vulcine/error.hpp"

namespace vulcine {
namespace {

bool isSubsampled(const PixelFormat& format) {
    return format.chromaShiftX != 0 || format.chromaShiftY != 0;
}

bool needsWeights(const PixelFormat& from, const PixelFormat& to) {
    return from.model != ColorModel::Gray && (from.model == ColorModel::Rgb) != (to.model == ColorModel::Rgb);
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

/// How much of each source plane's value goes into a target plane's.
std::array<double, 4> sharesOf(const VideoInfo& source, const PixelFormat& to, uint32_t plane) {
    std::array<double, 4> shares{};
    if (!isAlpha(to, plane)) {
        std::ranges::copy(colorMatrix(source, to).at(plane), shares.begin());
    } else if (source.format.alpha) {
        shares.at(source.format.planeCount() - 1) = 1;
    }
    return shares;
}

/// Returns whether the two planes are on different grids.
bool setAxes(ConvertArguments& arguments, const VideoInfo& source, uint32_t sourcePlane,
             const PixelFormat& to, uint32_t plane) {
    const PixelFormat& from = source.format;
    const SitingOffset siting = offsetOf(source.color.siting);
    const int across = static_cast<int>(to.shiftX(plane) - from.shiftX(sourcePlane));
    const int down = static_cast<int>(to.shiftY(plane) - from.shiftY(sourcePlane));
    const bool interlaced =
        source.fieldOrder == FieldOrder::TopFirst || source.fieldOrder == FieldOrder::BottomFirst;
    arguments.across = {static_cast<int>(from.planeWidth(sourcePlane, source.width)), across, siting.across,
                        0};
    arguments.down = {static_cast<int>(from.planeHeight(sourcePlane, source.height)), down, siting.down,
                      interlaced && down != 0};
    return across != 0 || down != 0;
}

/// The largest gain gets 30 bits, with which a sum of three products fits 64.
void setGains(ConvertArguments& arguments, const std::array<double, 3>& gains) {
    int exponent = 0;
    std::frexp(std::ranges::max(gains, {}, [](double gain) { return std::abs(gain); }), &exponent);
    arguments.fraction = 30 - exponent;
    std::ranges::transform(gains, arguments.gains,
                           [&](double gain) { return std::lround(std::ldexp(gain, arguments.fraction)); });
}

PlaneRecipe planeRecipe(const VideoInfo& source, const VideoInfo& target, uint32_t plane) {
    const PixelFormat& to = target.format;
    const Quantization wanted = quantizationOf(to, plane, rangeOf(target));
    PlaneRecipe recipe;
    ConvertArguments& arguments = recipe.arguments;
    arguments.width = to.planeWidth(plane, target.width);
    arguments.height = to.planeHeight(plane, target.height);
    arguments.peak = to.isFloat() ? 1 : (1 << to.depth) - 1;
    arguments.zero = isAlpha(to, plane) && !source.format.alpha ? arguments.peak : wanted.zero;

    const int fraction = source.format.isFloat() ? floatFraction : integerFraction;
    const std::array<double, 4> shares = sharesOf(source, to, plane);
    std::array<double, 3> gains{};
    for (uint32_t from = 0; from < shares.size(); ++from) {
        if (shares[from] == 0) continue;
        const Quantization given = quantizationOf(source.format, from, rangeOf(source));
        gains.at(recipe.sources.size()) = std::ldexp(shares[from] * wanted.span / given.span, -fraction);
        arguments.sourceZeros[recipe.sources.size()] = given.zero << fraction;
        recipe.sources.push_back(from);
        // Only luma can be on the target's grid when other sources are not, and it comes first.
        if (!setAxes(arguments, source, from, to, plane)) ++recipe.firstResampled;
    }
    setGains(arguments, gains);
    return recipe;
}

}  // namespace

VideoInfo convertedInfo(const VideoInfo& source, const PixelFormat& format, ColorRange range) {
    const PixelFormat& from = source.format;
    VideoInfo target = source;
    target.format = format;
    target.layout = defaultLayout(format);
    if (format.model != from.model || format.isFloat() != from.isFloat())
        target.color.range = defaultRange(format);
    if (range != ColorRange::Unknown) target.color.range = range;
    if (format == from) return target;
    if (format.model == ColorModel::Bayer) {
        throw UsageError(fmt::format("{} cannot be converted to {}", defaultLayout(from), target.layout));
    }

    Color& color = target.color;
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
    for (uint32_t plane = 0; plane < recipes.size(); ++plane) {
        recipes[plane] = planeRecipe(source, target, plane);
    }
    return recipes;
}

}  // namespace vulcine
