#pragma once

#include <cstdint>
#include <span>

#include "kernels/crc.h"

namespace vulcine {

/// The CRC of crc.h, for headers. It covers the word `prefix` and then the bytes.
/// Bytes that end with their own CRC give 0.
uint32_t crc32(std::span<const uint8_t> bytes, uint32_t prefix = 0);

/// What crc.glsl needs in device memory.
const CrcTables& crcTables();

}  // namespace vulcine
