#pragma once

#include "codecs/codec.hpp"

namespace vulcine::ffv1 {

const Codec& codec();

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream);
std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings);

struct Parameters;

/// A stream's Configuration Record, checked against its size. Null for versions 0 and 1, which have none.
std::shared_ptr<const Parameters> configurationOf(const VideoInfo& stream);

/// Sets the format, layout and details that follow from the parameters.
void describeParameters(VideoInfo& stream, const Parameters& parameters);

}  // namespace vulcine::ffv1
