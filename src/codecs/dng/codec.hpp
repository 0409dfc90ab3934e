#pragma once

#include "codecs/codec.hpp"

namespace vulcine::dng {

/// `dng`: each packet is a whole file, with an uncompressed mosaic. It only encodes.
const Codec& codec();

}  // namespace vulcine::dng
