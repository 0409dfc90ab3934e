#pragma once

// The header of a ProRes RAW frame, and where its tiles lie.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "codecs/prores_raw/prores_raw.h"
#include "picture/sensor.hpp"

namespace vulcine::prores_raw {

constexpr PixelFormat mosaicFormat{ColorModel::Bayer, 16};

struct FrameHeader {
    uint32_t version = 0;
    std::string vendor;
    uint32_t width = 0;
    uint32_t height = 0;
    Sensor sensor;
    uint32_t kelvins = 0;  ///< The light for which the white balance was set, or 0.
    uint32_t squaresPerTile = 1;
    std::array<uint8_t, 64> weights{};
    /// The linear values of evenly spaced codes, from 0 to one past the last.
    std::array<int, curveSegments + 1> curve{0, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536};
    std::vector<Tile> tiles;

    Sensor::Tags tags() const;
};

/// Throws DataError when no tile can be found. A frame that is cut short has tiles of size 0.
FrameHeader readFrameHeader(std::span<const uint8_t> packet);

}  // namespace vulcine::prores_raw
