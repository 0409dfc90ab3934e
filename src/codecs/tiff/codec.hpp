#pragma once

#include "codecs/codec.hpp"

namespace vulcine::tiff {

/// `tiff`: each packet is a whole uncompressed file. It only decodes.
const Codec& codec();

}  // namespace vulcine::tiff
