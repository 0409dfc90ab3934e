#pragma once

#include <cstdint>
#include <vector>

#include "gpu/context.hpp"
#include "picture/demosaic.h"
#include "picture/sensor.hpp"
#include "vulcine/frame.hpp"

namespace vulcine {

/// Makes RGB of a mosaic: the first step of any conversion from one. Thread-safe.
class Demosaic {
public:
    /// `target` is the format that the frames will have in the end. It matters whether that has floats.
    Demosaic(VideoInfo mosaic, const PixelFormat& target);

    /// Waits for the samples, and sets nothing else.
    Frame apply(gpu::Context& context, const Frame& mosaic) const;

    /// 16-bit or float RGB, less the sensor's crop.
    const VideoInfo& info() const { return info_; }

private:
    struct Recipe {
        DemosaicArguments arguments{};  ///< All but the addresses and strides.
        std::vector<uint16_t> tones;
    };

    Recipe recipeFor(const Sensor& sensor) const;
    Frame run(gpu::Context& context, const Frame& mosaic, const Recipe& recipe) const;

    VideoInfo mosaic_;
    Sensor sensor_;
    uint32_t rendering_;
    VideoInfo info_;
    Recipe usual_;  ///< For frames that have no tags of their own.
};

}  // namespace vulcine
