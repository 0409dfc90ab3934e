#pragma once

#include "codecs/apv/syntax.hpp"
#include "codecs/codec.hpp"

namespace vulcine::apv {

const Codec& codec();

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream,
                                          const Rectangle& region);
std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings);

/// Sets the format, layout and details of a stream of such frames.
void describeCoding(VideoInfo& stream, const FrameHeader& header);

SampleFormat sampleFormatOf(const VideoInfo& stream);

/// In all the planes of a frame, with those that fill its last macroblocks.
uint64_t codedSamples(const VideoInfo& stream);

}  // namespace vulcine::apv
