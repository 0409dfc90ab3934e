#include "picture/sensor.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "vulcine/error.hpp"

namespace vulcine {
namespace {

constexpr const char* patternTag = "SENSOR_PATTERN";
constexpr const char* cropTag = "SENSOR_CROP";
constexpr const char* levelsTag = "SENSOR_LEVELS";
constexpr const char* whiteBalanceTag = "SENSOR_WHITE_BALANCE";
constexpr const char* matrixTag = "SENSOR_TO_XYZ";
constexpr const char* gainTag = "SENSOR_GAIN";

// These bounds are far beyond any camera, and let fixed-point numbers hold what is made of the tags.
constexpr double mostBalance = 64;
constexpr double mostGain = 1024;
constexpr double mostMatrixEntry = 16;
constexpr double leastDeterminant = 1e-3;

void require(bool sound, const Sensor::Tags& tags, const char* name) {
    if (!sound) throw DataError(fmt::format("the tag {} cannot be '{}'", name, tags.at(name)));
}

/// Reads a tag of so many numbers with spaces between them, if it is there.
template <class Number, size_t count>
std::optional<std::array<Number, count>> numbersOf(const Sensor::Tags& tags, const char* name, double least,
                                                   double most) {
    if (!tags.contains(name)) return std::nullopt;
    std::string_view rest = tags.at(name);
    std::array<Number, count> numbers{};
    for (Number& number : numbers) {
        rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
        require(error == std::errc() && number >= least && number <= most, tags, name);
        rest.remove_prefix(end - rest.data());
    }
    require(rest.empty(), tags, name);
    return numbers;
}

std::string textOf(const std::vector<double>& numbers) {
    return fmt::format("{}", fmt::join(std::vector<float>(numbers.begin(), numbers.end()), " "));
}

void readGeometry(Sensor& sensor, const Sensor::Tags& tags, uint32_t width, uint32_t height) {
    if (tags.contains(patternTag)) {
        sensor.redPlace = std::ranges::find(mosaicPatterns, tags.at(patternTag)) - mosaicPatterns.begin();
        require(sensor.redPlace < mosaicPatterns.size(), tags, patternTag);
    }
    if (const auto crop = numbersOf<uint32_t, 4>(tags, cropTag, 0, maxPictureSide)) {
        const auto [left, right, top, bottom] = *crop;
        require(left + right < width && top + bottom < height, tags, cropTag);
        sensor.crop = {left, right, top, bottom};
    }
}

void readCalibration(Sensor& sensor, const Sensor::Tags& tags) {
    if (const auto levels = numbersOf<uint32_t, 2>(tags, levelsTag, 0, 65535)) {
        sensor.black = levels->front();
        sensor.white = levels->back();
        require(sensor.black < sensor.white, tags, levelsTag);
    }
    if (const auto balance = numbersOf<double, 3>(tags, whiteBalanceTag, 1 / mostBalance, mostBalance)) {
        sensor.whiteBalance = *balance;
    }
    if (const auto entries = numbersOf<double, 9>(tags, matrixTag, -mostMatrixEntry, mostMatrixEntry)) {
        Matrix& matrix = sensor.toXyz.emplace();
        for (size_t i = 0; i < entries->size(); ++i) matrix[i / 3][i % 3] = (*entries)[i];
        require(std::abs(determinant(matrix)) >= leastDeterminant, tags, matrixTag);
    }
    if (const auto gain = numbersOf<double, 1>(tags, gainTag, 1 / mostGain, mostGain)) {
        sensor.gain = gain->front();
    }
}

}  // namespace

Sensor Sensor::of(const VideoInfo& stream, const Tags& frameTags) {
    Tags tags = frameTags;
    tags.insert(stream.tags.begin(), stream.tags.end());
    Sensor sensor;
    readGeometry(sensor, tags, stream.width, stream.height);
    readCalibration(sensor, tags);
    return sensor;
}

bool Sensor::isCalibrated(const VideoInfo& stream) {
    return std::ranges::any_of(std::array{levelsTag, whiteBalanceTag, matrixTag, gainTag},
                               [&](const char* name) { return stream.tags.contains(name); });
}

double Sensor::peak() const {
    return gain * std::ranges::min(whiteBalance);
}

Sensor::Tags Sensor::tags() const {
    Tags tags{{patternTag, std::string(mosaicPatterns.at(redPlace))},
              {cropTag, fmt::format("{} {} {} {}", crop.left, crop.right, crop.top, crop.bottom)},
              {levelsTag, fmt::format("{} {}", black, white)},
              {whiteBalanceTag, textOf({whiteBalance.begin(), whiteBalance.end()})},
              {gainTag, textOf({gain})}};
    if (toXyz) {
        std::vector<double> entries;
        for (const auto& row : *toXyz) entries.insert(entries.end(), row.begin(), row.end());
        tags[matrixTag] = textOf(entries);
    }
    return tags;
}

}  // namespace vulcine
