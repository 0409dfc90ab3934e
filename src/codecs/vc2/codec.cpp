#include "codecs/vc2/codec.hpp"

namespace vulcine::vc2 {

const Codec& codec() {
    static const Codec vc2{{"vc2"}};
    return vc2;
}

}  // namespace vulcine::vc2
