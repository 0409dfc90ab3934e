#pragma once

#include <cstdint>
#include <span>

namespace vulcine {

/// The number in up to eight bytes, most significant first.
inline uint64_t bigEndianOf(std::span<const uint8_t> bytes) {
    uint64_t value = 0;
    for (const uint8_t byte : bytes) value = value << 8 | byte;
    return value;
}

}  // namespace vulcine
