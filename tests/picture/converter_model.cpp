#include "picture/converter_model.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace vulcine::test {
namespace {

using Pixel = std::array<double, 3>;

size_t indexOf(const VideoInfo& info, uint32_t plane, uint32_t x, uint32_t y) {
    const PixelFormat& format = info.format;
    if (format.model == ColorModel::Gray) return (y * info.width + x) * format.planeCount() + plane;
    size_t index = y * format.planeWidth(plane, info.width) + x;
    for (uint32_t p = 0; p < plane; ++p)
        index += format.planeWidth(p, info.width) * format.planeHeight(p, info.height);
    return index;
}

bool isAlpha(const PixelFormat& format, uint32_t plane) {
    return format.alpha && plane + 1 == format.planeCount();
}

double quantize(double value, const VideoInfo& info, uint32_t plane) {
    if (info.format.isFloat()) return value;
    const double codes = std::exp2(info.format.depth);
    const bool chroma = info.format.isChroma(plane);
    if (info.color.range == ColorRange::Full || isAlpha(info.format, plane)) {
        return value * (codes - 1) + (chroma ? codes / 2 : 0);
    }
    return (chroma ? 224 * value + 128 : 219 * value + 16) * codes / 256;
}

/// The source samples that make up one target sample along an axis, and their shares.
std::map<int, double> weights(int target, int sourceStep, int targetStep, double siting, int count,
                              bool fields) {
    if (sourceStep == targetStep) return {{target, 1}};
    const double centre = target * targetStep + siting * (targetStep - 1);
    const int stride = fields ? 2 : 1;
    const double radius = std::max(sourceStep, targetStep) * stride;
    std::map<int, double> shares;
    for (int i = target % stride - 16; i < count + 16; i += stride) {
        const double weight = 1 - std::abs(i * sourceStep + siting * (sourceStep - 1) - centre) / radius;
        int index = i;
        while (index >= count) index -= stride;
        while (index < 0) index += stride;
        if (weight > 0) shares[std::min(index, count - 1)] += weight * sourceStep * stride / radius;
    }
    return shares;
}

Pixel changeModel(const Pixel& in, ColorModel from, ColorModel to) {
    if (from == to) return in;
    if (from == ColorModel::Rgb) {
        const auto [g, b, r] = in;
        const double y = 0.2126 * r + 0.7152 * g + 0.0722 * b;
        return {y, (b - y) / 1.8556, (r - y) / 1.5748};
    }
    if (to != ColorModel::Rgb) return in;
    const auto [y, cb, cr] = in;
    const double r = y + 1.5748 * cr;
    const double b = y + 1.8556 * cb;
    return {(y - 0.2126 * r - 0.0722 * b) / 0.7152, b, r};
}

struct Model {
    std::vector<double> samples;
    const VideoInfo& source;
    const VideoInfo& target;

    double valueAt(uint32_t from, uint32_t to, int x, int y) const {
        static const std::map<ChromaSiting, std::pair<double, double>> sitings{
            {ChromaSiting::Unknown, {0, 0.5}},  {ChromaSiting::Left, {0, 0.5}},
            {ChromaSiting::Center, {0.5, 0.5}}, {ChromaSiting::TopLeft, {0, 0}},
            {ChromaSiting::Top, {0.5, 0}},      {ChromaSiting::BottomLeft, {0, 1}},
            {ChromaSiting::Bottom, {0.5, 1}}};
        const auto [across, down] = sitings.at(source.color.siting);
        const PixelFormat& format = source.format;
        const auto columns = weights(x, 1 << format.shiftX(from), 1 << target.format.shiftX(to), across,
                                     format.planeWidth(from, source.width), false);
        const auto rows =
            weights(y, 1 << format.shiftY(from), 1 << target.format.shiftY(to), down,
                    format.planeHeight(from, source.height), source.fieldOrder >= FieldOrder::TopFirst);
        double sum = 0;
        for (const auto& [row, rowShare] : rows) {
            for (const auto& [column, share] : columns)
                sum += rowShare * share * samples[indexOf(source, from, column, row)];
        }
        const double zero = quantize(0, source, from);
        return (sum - zero) / (quantize(1, source, from) - zero);
    }

    double targetValue(uint32_t plane, int x, int y) const {
        const PixelFormat& from = source.format;
        if (isAlpha(target.format, plane))
            return from.alpha ? valueAt(from.planeCount() - 1, plane, x, y) : 1;
        Pixel pixel{};
        for (uint32_t p = 0; p < (from.model == ColorModel::Gray ? 1 : 3); ++p)
            pixel.at(p) = valueAt(p, plane, x, y);
        return changeModel(pixel, from.model, target.format.model).at(plane);
    }
};

}  // namespace

std::vector<double> samplesOf(const Data& picture, const PixelFormat& format) {
    std::vector<double> samples;
    for (size_t i = 0; i < picture.size(); i += format.bytesPerSample()) {
        uint32_t bits = 0;
        std::memcpy(&bits, &picture[i], format.bytesPerSample());
        samples.push_back(format.isFloat() ? double{std::bit_cast<float>(bits)} : bits);
    }
    return samples;
}

std::vector<double> modelConversion(const Data& picture, const VideoInfo& source, const VideoInfo& target) {
    const Model model{samplesOf(picture, source.format), source, target};
    const PixelFormat& format = target.format;
    std::vector<double> result(layoutSize(defaultLayout(format), target.width, target.height) /
                               format.bytesPerSample());
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        for (uint32_t y = 0; y < format.planeHeight(plane, target.height); ++y) {
            for (uint32_t x = 0; x < format.planeWidth(plane, target.width); ++x) {
                const double sample = quantize(model.targetValue(plane, x, y), target, plane);
                result[indexOf(target, plane, x, y)] =
                    format.isFloat() ? sample : std::clamp(sample, 0.0, std::exp2(format.depth) - 1);
            }
        }
    }
    return result;
}

}  // namespace vulcine::test
