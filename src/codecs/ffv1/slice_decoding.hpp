#pragma once

#include <vector>

#include "codecs/ffv1/steps.hpp"
#include "picture/picture.h"

namespace vulcine::ffv1 {

/// Decodes slices side by side into their pictures, and waits. Returns the slices as the shaders left them.
gpu::Buffer decodeSlices(gpu::Context& context, const Parameters& parameters, const DeviceTables& tables,
                         std::vector<Slice> slices, const std::vector<Picture>& pictures);

/// What is wrong with a slice that was decoded. Null if nothing is.
const char* faultOf(const Slice& slice, const Parameters& parameters);

/// The sets that any of the slices uses.
std::vector<const QuantizationSet*> setsOf(const Parameters& parameters, std::span<const Slice> slices);

}  // namespace vulcine::ffv1
