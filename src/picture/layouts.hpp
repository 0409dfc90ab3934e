#pragma once

#include <string_view>

#include "picture/packing.hpp"

namespace vulcine {

/// The slots that letters name: Y U V, R G B, A for alpha and X for filler.
std::vector<uint32_t> slotsOf(std::string_view letters, const PixelFormat& format);

/// Where a layout puts the samples of a picture. Throws UsageError for an unknown name.
Packing layoutPacking(std::string_view layout, uint32_t width, uint32_t height);

/// Throws UsageError unless the layout holds just this format.
void checkLayoutHolds(std::string_view layout, const PixelFormat& format);

/// Throws DataError unless `size` bytes are one picture in the layout.
void checkLayoutSize(std::string_view layout, uint32_t width, uint32_t height, size_t size);

}  // namespace vulcine
