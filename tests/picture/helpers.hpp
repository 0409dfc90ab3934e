#pragma once

// What the tests of conversion and scaling share.

#include <cmath>
#include <cstring>
#include <numeric>

#include "support/support.hpp"

namespace vulcine::test {

inline VideoInfo streamOf(const std::string& layout, uint32_t width, uint32_t height,
                          const Color& color = {}) {
    return {.width = width, .height = height, .format = pixelFormatOf(layout), .color = color};
}

inline double largestError(const std::vector<double>& actual, const std::vector<double>& expected) {
    if (actual.size() != expected.size()) return INFINITY;
    return std::transform_reduce(
        actual.begin(), actual.end(), expected.begin(), 0.0,
        [](double a, double b) { return std::max(a, b); },
        [](double a, double b) { return std::isnan(a) ? INFINITY : std::abs(a - b); });
}

template <class Sample>
Data dataOf(const std::vector<Sample>& samples) {
    Data data(samples.size() * sizeof(Sample));
    std::memcpy(data.data(), samples.data(), data.size());
    return data;
}

}  // namespace vulcine::test
