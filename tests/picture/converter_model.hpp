#pragma once

// Pixel format conversion in double precision, from the formulas of H.273 and the sample positions.

#include "support/support.hpp"

namespace vulcine::test {

/// The samples of a picture in the default layout, in its order.
std::vector<double> samplesOf(const Data& picture, const PixelFormat& format);

/// The samples that a conversion should give, clipped but not rounded. The ranges must be known, and the
/// matrix is BT.709.
std::vector<double> modelConversion(const Data& picture, const VideoInfo& source, const VideoInfo& target);

}  // namespace vulcine::test
