#pragma once

#include <cstdint>
#include <vector>

#include "gpu/commands.hpp"
#include "picture/frames.hpp"

namespace vulcine {

/// Records the filling of lost regions of an integer frame with a blend of the rows above and below them.
/// Regions may reach past the edges. They count rows within `rows`, come in raster order, and lie in columns
/// of equal `x` and `width`. Where a whole column is lost it becomes mid-grey and opaque.
void conceal(gpu::Commands& commands, const Frame& frame, const std::vector<Rectangle>& lost,
             RowSet rows = {});

}  // namespace vulcine
