#pragma once

#include "codecs/codec.hpp"

namespace vulcine::dpx {

/// `dpx`: each packet is a whole file.
const Codec& codec();

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream);
std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings);

}  // namespace vulcine::dpx
