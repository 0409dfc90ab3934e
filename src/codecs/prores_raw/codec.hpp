#pragma once

#include "codecs/codec.hpp"

namespace vulcine::prores_raw {

/// `prores_raw`: Apple ProRes RAW and RAW HQ. It only decodes, to a mosaic of linear samples.
const Codec& codec();

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream);

}  // namespace vulcine::prores_raw
