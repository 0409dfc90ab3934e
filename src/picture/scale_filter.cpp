#include "picture/scale_filter.hpp"

#include <algorithm>
#include <numeric>

#include "util/math.hpp"

namespace vulcine {
namespace {

constexpr int fractionBits = 24;
constexpr int64_t one = int64_t{1} << fractionBits;

int64_t divideDown(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// Twice the cubic, at a distance from 0 to 2. Both are in fixed point.
int64_t catmullRom(int64_t distance) {
    const int64_t square = distance * distance >> fractionBits;
    const int64_t cube = square * distance >> fractionBits;
    return distance < one ? 3 * cube - 5 * square + 2 * one : -cube + 5 * square - 8 * distance + 4 * one;
}

/// From the picture's edge to a sample, in half pixels.
int64_t positionOf(const ScaleGeometry& geometry, int64_t sample) {
    const int64_t pixels = int64_t{1} << geometry.shift;
    return 2 * sample * pixels + geometry.siting * (pixels - 1) + 1;
}

struct Taps {
    uint32_t first;
    std::vector<int64_t> weights;
};

/// Positions are multiplied by the other picture's size, which puts both grids on whole numbers.
Taps tapsOf(const ScaleGeometry& geometry, uint32_t target) {
    const uint32_t sourceCount = divideUp(geometry.sourcePixels, 1U << geometry.shift);
    const uint32_t field = std::min(target % geometry.fields, sourceCount - 1);
    const int64_t lastInField = (sourceCount - 1 - field) / geometry.fields;
    const int64_t halfPixels = int64_t{2} * geometry.fields << geometry.shift;
    const int64_t spacing = halfPixels * geometry.targetPixels;
    const int64_t unit = halfPixels * std::max(geometry.sourcePixels, geometry.targetPixels);
    const int64_t centre = positionOf(geometry, target) * geometry.sourcePixels -
                           positionOf(geometry, field) * geometry.targetPixels;

    const auto inside = [&](int64_t sample) { return std::clamp<int64_t>(sample, 0, lastInField); };
    const int64_t first = divideDown(centre - 2 * unit, spacing) + 1;
    const int64_t last = divideDown(centre + 2 * unit - 1, spacing);
    std::vector<int64_t> weights(inside(last) - inside(first) + 1);
    for (int64_t sample = first; sample <= last; ++sample) {
        const int64_t distance = std::max(sample * spacing - centre, centre - sample * spacing);
        weights[inside(sample) - inside(first)] += catmullRom(distance * one / unit);
    }
    return {static_cast<uint32_t>(inside(first) * geometry.fields + field), std::move(weights)};
}

/// Rounds the running total and not each weight, so that they add up exactly and flat pictures stay flat.
void normalise(std::vector<int64_t>& weights) {
    const int64_t total = std::reduce(weights.begin(), weights.end());
    int64_t running = 0;
    int64_t given = 0;
    for (int64_t& weight : weights) {
        running += weight;
        weight = divideDown((running << scaleWeightBits) + total / 2, total) - given;
        given += weight;
    }
}

}  // namespace

ScaleFilter scaleFilterFor(const ScaleGeometry& geometry) {
    const uint32_t targetCount = divideUp(geometry.targetPixels, 1U << geometry.shift);
    ScaleFilter filter;
    for (uint32_t target = 0; target < targetCount; ++target) {
        auto [first, weights] = tapsOf(geometry, target);
        normalise(weights);
        filter.windows.push_back({first, static_cast<uint32_t>(weights.size())});
        filter.weights.resize(std::max(filter.weights.size(), weights.size() * targetCount));
        for (size_t tap = 0; tap < weights.size(); ++tap) {
            filter.weights[tap * targetCount + target] = static_cast<int32_t>(weights[tap]);
        }
    }
    return filter;
}

}  // namespace vulcine
