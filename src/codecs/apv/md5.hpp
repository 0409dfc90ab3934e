#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace vulcine::apv {

using Md5 = std::array<uint8_t, 16>;

/// RFC 1321, for whole blocks of 64 bytes, as every plane of macroblocks is. This library does not link
/// libavutil.
Md5 md5OfBlocks(std::span<const uint8_t> bytes);

}  // namespace vulcine::apv
