#pragma once

#include "codecs/codec.hpp"
#include "codecs/vc2/sequence_header.hpp"
#include "codecs/vc2/transform.hpp"

namespace vulcine::vc2 {

const Codec& codec();

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream);
std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings);

/// Sets a stream's size and format, and the tags that it lacks.
void describeSequence(VideoInfo& stream, const SequenceHeader& sequence);
void describeTransform(VideoInfo& stream, const Transform& transform);

/// A batch of frames that fills the device.
uint64_t framesToFill(const gpu::Context& context, const VideoInfo& stream);

}  // namespace vulcine::vc2
