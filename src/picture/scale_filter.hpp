#pragma once

// The weights with which a plane is scaled along its rows or columns.

#include <vector>

#include "picture/scale.h"

namespace vulcine {

/// How one plane's samples lie along one side of the picture.
struct ScaleGeometry {
    uint32_t sourcePixels = 0;
    uint32_t targetPixels = 0;
    uint32_t shift = 0;   ///< There is a sample for every 2^shift pixels.
    int siting = 0;       ///< As in SitingOffset.
    uint32_t fields = 1;  ///< With 2, even and odd samples never mix.
};

/// The tables of a ScaleAxis.
struct ScaleFilter {
    std::vector<ScaleWindow> windows;
    std::vector<int32_t> weights;
};

/// The Catmull-Rom cubic, as wide as four samples of the coarser grid. Beyond an edge the field's last
/// sample is repeated. It is worked out in integers, so it does not depend on the host either.
ScaleFilter scaleFilterFor(const ScaleGeometry& geometry);

}  // namespace vulcine
