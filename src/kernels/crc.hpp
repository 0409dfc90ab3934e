#pragma once

#include <cstdint>
#include <span>

#include "kernels/crc.h"

namespace vulcine {

/// The CRC of crc.h, for headers. Bytes that end with their own CRC give 0.
uint32_t crc32(std::span<const uint8_t> bytes);

/// What crc.glsl needs in device memory.
const CrcTables& crcTables();

}  // namespace vulcine
