#pragma once

#include <cstdint>
#include <vector>

#include "gpu/commands.hpp"
#include "picture/frames.hpp"

namespace vulcine {

/// A rectangle of a frame, in pixels. It may reach past the edges.
struct Region {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t width = 0;
    uint32_t height = 0;
};

/// Records the filling of lost regions of an integer frame with a blend of the rows above and below them.
/// Regions count rows within `rows`, come in raster order, and lie in columns of equal `x` and `width`.
/// Where a whole column is lost it becomes mid-grey and opaque.
void conceal(gpu::Commands& commands, const Frame& frame, const std::vector<Region>& lost, RowSet rows = {});

}  // namespace vulcine
