#pragma once

#include <cstdint>
#include <vector>

#include "picture/sensor.hpp"

namespace vulcine::dng {

/// All of a DNG 1.4 file that precedes its little-endian samples, for the frame that has `index` before it.
std::vector<uint8_t> writeHeader(const VideoInfo& stream, const Sensor& sensor, uint64_t index);

}  // namespace vulcine::dng
