#include "picture/demosaic.hpp"

#include <algorithm>
#include <cmath>

#include "picture/demosaic.comp.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine {
namespace {

constexpr Matrix identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Light above this is compressed for a display.
constexpr double knee = 0.5;

/// A hyperbola that leaves the knee at slope 1 and brings `peak` to 1.
double rolledOff(double light, double peak) {
    if (light <= knee || peak <= 1) return std::min(light, 1.0);
    const double above = std::min(light, peak) - knee;
    return knee + above / (1 + above * (1 / (1 - knee) - 1 / (peak - knee)));
}

/// With the constants that make BT.709's two pieces meet.
double bt709Signal(double light) {
    constexpr double scale = 1.09929682680944;
    return light < 0.018053968510807 ? 4.5 * light : scale * std::pow(light, 0.45) - (scale - 1);
}

std::vector<uint16_t> toneTable(double peak) {
    peak = std::min(peak, std::ldexp(1, toneLightBits - lightFraction));
    std::vector<uint16_t> tones(toneEntries);
    for (int entry = 0; entry < toneEntries; ++entry) {
        const int shift = std::max(entry / toneSteps - 1, 0);
        const double light = std::ldexp(entry - shift * toneSteps, shift - lightFraction);
        tones[entry] = std::lround(65535 * bt709Signal(rolledOff(light, peak)));
    }
    return tones;
}

int toFixed(double value, int fraction) {
    const double fixed = std::round(std::ldexp(value, fraction));
    if (std::abs(fixed) > INT32_MAX)
        throw DataError("the sensor's levels, white balance or gain are too extreme");
    return static_cast<int>(fixed);
}

VideoInfo demosaicedInfo(VideoInfo stream, const Sensor& sensor, uint32_t rendering) {
    stream.width -= sensor.crop.left + sensor.crop.right;
    stream.height -= sensor.crop.top + sensor.crop.bottom;
    stream.format = {ColorModel::Rgb, rendering == renderLight ? 32U : 16U};
    stream.layout = defaultLayout(stream.format);
    std::erase_if(stream.tags, [](const auto& tag) { return tag.first.starts_with(sensorTagPrefix); });
    if (rendering != renderSamples) {
        stream.color = {.primaries = sensor.toXyz ? bt709 : Color::unspecified,
                        .transfer = rendering == renderLight ? linearTransfer : bt709,
                        .range = ColorRange::Full};
    }
    stream.color.matrix = 0;
    return stream;
}

}  // namespace

Demosaic::Demosaic(VideoInfo mosaic, const PixelFormat& target)
    : mosaic_(std::move(mosaic)),
      sensor_(Sensor::of(mosaic_)),
      rendering_(!Sensor::isCalibrated(mosaic_) ? renderSamples
                 : target.isFloat()             ? renderLight
                                                : renderDisplay),
      info_(demosaicedInfo(mosaic_, sensor_, rendering_)),
      usual_(recipeFor(sensor_)) {}

Demosaic::Recipe Demosaic::recipeFor(const Sensor& sensor) const {
    Recipe recipe{{.mosaicWidth = static_cast<int>(mosaic_.width),
                   .mosaicHeight = static_cast<int>(mosaic_.height),
                   .left = static_cast<int>(sensor_.crop.left),
                   .top = static_cast<int>(sensor_.crop.top),
                   .width = info_.width,
                   .height = info_.height,
                   .redPlace = sensor.redPlace,
                   .black = static_cast<int>(sensor.black)}};
    const double clip = std::ranges::min(sensor.whiteBalance);
    const double span = rendering_ == renderSamples ? 65536 : sensor.white - sensor.black;
    const Matrix matrix = sensor.toXyz ? product(xyzToBt709, *sensor.toXyz) : identity;
    for (size_t color = 0; color < 3; ++color) {
        recipe.arguments.balance[color] =
            toFixed(sensor.whiteBalance[color] / clip / span, balancedFraction + balanceFraction);
        for (size_t i = 0; i < 3; ++i) {
            recipe.arguments.matrix[3 * color + i] =
                toFixed(matrix[color][i] * sensor.peak(), matrixFraction);
        }
    }
    if (rendering_ == renderDisplay) recipe.tones = toneTable(sensor.peak());
    return recipe;
}

Frame Demosaic::apply(gpu::Context& context, const Frame& mosaic) const {
    if (mosaic.tags.empty()) return run(context, mosaic, usual_);
    return run(context, mosaic, recipeFor(Sensor::of(mosaic_, mosaic.tags)));
}

Frame Demosaic::run(gpu::Context& context, const Frame& mosaic, const Recipe& recipe) const {
    Frame result = allocateFrame(context, info_.width, info_.height, info_.format);
    gpu::Commands commands(context);
    DemosaicArguments arguments = recipe.arguments;
    arguments.mosaic = mosaic.planes[0].address;
    arguments.mosaicStride = mosaic.planes[0].stride;
    // The planes are green, blue and red.
    for (size_t color = 0; color < 3; ++color)
        arguments.targets[color] = result.planes[(color + 2) % 3].address;
    arguments.targetStride = result.planes[0].stride;
    if (!recipe.tones.empty()) arguments.tones = commands.upload(recipe.tones).address();
    commands.dispatch(
        {shaders::picture_demosaic, {rendering_}}, arguments,
        {divideUp(info_.width, demosaicGroupWidth), divideUp(info_.height, demosaicGroupHeight)});
    commands.run();
    return result;
}

}  // namespace vulcine
