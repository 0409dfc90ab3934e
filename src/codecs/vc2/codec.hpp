#pragma once

#include "codecs/codec.hpp"

namespace vulcine::vc2 {

const Codec& codec();

}  // namespace vulcine::vc2
