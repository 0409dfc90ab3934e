#include <algorithm>

#include <fmt/format.h>

#include "codecs/apv/codec.hpp"
#include "codecs/codec.hpp"
#include "codecs/dng/codec.hpp"
#include "codecs/dpx/codec.hpp"
#include "codecs/ffv1/codec.hpp"
#include "codecs/prores/codec.hpp"
#include "codecs/prores_raw/codec.hpp"
#include "codecs/raw/codec.hpp"
#include "codecs/tiff/codec.hpp"
#include "codecs/vc2/codec.hpp"
#include "vulcine/error.hpp"

namespace vulcine {
namespace {

const std::vector<const Codec*>& registry() {
    static const std::vector<const Codec*> codecs{&apv::codec(),  &dng::codec(),    &dpx::codec(),
                                                  &ffv1::codec(), &prores::codec(), &prores_raw::codec(),
                                                  &raw::codec(),  &tiff::codec(),   &vc2::codec()};
    return codecs;
}

const Codec* lookUp(std::string_view name) {
    const auto found =
        std::ranges::find(registry(), name, [](const Codec* codec) { return codec->info.name; });
    return found != registry().end() ? *found : nullptr;
}

}  // namespace

std::vector<CodecInfo> listCodecs() {
    std::vector<CodecInfo> codecs;
    for (const Codec* codec : registry()) codecs.push_back(codec->info);
    return codecs;
}

bool hasCodec(std::string_view name) {
    return lookUp(name) != nullptr;
}

bool hasEncoder(std::string_view name) {
    return hasCodec(name) && lookUp(name)->makeEncoder != nullptr;
}

const Codec& findCodec(std::string_view name) {
    if (const Codec* codec = lookUp(name)) return *codec;
    throw UsageError(fmt::format("there is no GPU codec named '{}'", name));
}

}  // namespace vulcine
