#pragma once

// What a camera says of its mosaic. It travels in tags whose names start with `SENSOR_`.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "picture/color.hpp"

namespace vulcine {

constexpr std::string_view sensorTagPrefix = "SENSOR_";

/// The colours of a cell of 2x2 samples, by where in it the red one lies: twice its row, plus its column.
constexpr std::array<std::string_view, 4> mosaicPatterns{"RGGB", "GRBG", "GBRG", "BGGR"};

/// light = gain * toXyz * whiteBalance * (sample - black) / (white - black)
struct Sensor {
    using Tags = std::map<std::string, std::string>;

    /// Samples to drop at each edge after demosaicing.
    struct Crop {
        uint32_t left = 0;
        uint32_t right = 0;
        uint32_t top = 0;
        uint32_t bottom = 0;

        bool operator==(const Crop&) const = default;
    };

    uint32_t redPlace = 0;  ///< An index of `mosaicPatterns`.
    Crop crop;
    uint32_t black = 0;
    uint32_t white = 65535;
    std::array<double, 3> whiteBalance{1, 1, 1};  ///< For red, green and blue.
    std::optional<Matrix> toXyz;                  ///< From red, green and blue to CIE XYZ under D65.
    double gain = 1;

    /// What the tags of a stream say, under those of one of its frames. Throws DataError for a tag that is
    /// malformed, or with which no picture could be made.
    static Sensor of(const VideoInfo& stream, const Tags& frameTags = {});

    /// Whether a stream's tags say anything of light, and not only where the samples lie.
    static bool isCalibrated(const VideoInfo& stream);

    /// The brightest grey that the sensor records: that at which the colour that is raised least clips.
    double peak() const;

    /// Numbers keep the precision of a float.
    Tags tags() const;
};

}  // namespace vulcine
