#pragma once

#include "codecs/codec.hpp"

namespace vulcine::raw {

/// `rawvideo`: each packet is one picture in the stream's layout.
const Codec& codec();

}  // namespace vulcine::raw
