#include "picture/scaled_info.hpp"

#include <climits>
#include <numeric>

#include "picture/color.hpp"
#include "util/math.hpp"

namespace vulcine {
namespace {

/// In lowest terms, or as near as fits.
Rational ratioOf(uint64_t num, uint64_t den) {
    const uint64_t common = std::gcd(num, den);
    const uint64_t divisor = common * divideUp(std::max(num, den) / common, INT_MAX);
    return {static_cast<int>(divideUp(num, divisor)), static_cast<int>(divideUp(den, divisor))};
}

}  // namespace

VideoInfo scaledInfo(const VideoInfo& source, uint32_t width, uint32_t height) {
    VideoInfo scaled = source;
    scaled.width = width;
    scaled.height = height;
    const uint64_t widening = uint64_t{source.width} * height;
    const uint64_t heightening = uint64_t{source.height} * width;
    if (widening != heightening) {
        const Rational aspect = source.sampleAspect.known() ? source.sampleAspect : Rational{1, 1};
        scaled.sampleAspect = ratioOf(aspect.num * widening, aspect.den * heightening);
    }
    keepAssumedMatrix(source, scaled);
    return scaled;
}

void keepAssumedMatrix(const VideoInfo& source, VideoInfo& resized) {
    if (source.format.model != ColorModel::YCbCr || hasMatrixTag(source.color)) return;
    const LumaWeights& assumed = lumaWeightsOf(source);
    if (assumed.name != lumaWeightsOf(resized).name) resized.color.matrix = assumed.code;
}

}  // namespace vulcine
