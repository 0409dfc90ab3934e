#pragma once

#include "codecs/codec.hpp"

namespace vulcine::apv {

const Codec& codec();

}  // namespace vulcine::apv
