#pragma once

#include "codecs/codec.hpp"
#include "codecs/prores/syntax.hpp"

namespace vulcine::prores {

const Codec& codec();

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream, uint32_t reduction);
std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream, const Settings& settings);

/// The samples that a frame decodes to. The stream's tag may say that 4:2:2 holds 12 bits.
PixelFormat formatOf(const FrameHeader& header, const VideoInfo& stream);

/// Sets the layout and details of a stream of such frames.
void describeCoding(VideoInfo& stream, const FrameHeader& header);

/// A batch of frames that fills the device, where each has a lane for every part of every slice, and so
/// many subgroups take turns to hide each other's waits.
uint64_t framesToFill(const gpu::Context& context, const VideoInfo& stream, uint64_t subgroupsInTurn);

}  // namespace vulcine::prores
