#include "codecs/apv/codec.hpp"

namespace vulcine::apv {

const Codec& codec() {
    static const Codec apv{{"apv"}};
    return apv;
}

}  // namespace vulcine::apv
