#pragma once

#include "codecs/apv/syntax.hpp"
#include "codecs/codec.hpp"

namespace vulcine::apv {

/// What a stream and its settings ask of the encoder.
struct EncoderChoices {
    FrameHeader header;  ///< But for its level.
    uint32_t qp = 0;
    uint64_t frameBytes = 0;  ///< The most that a packet may take. 0 for the fixed `qp`.
};

/// Throws UsageError for what APV cannot hold.
EncoderChoices chooseCoding(const VideoInfo& stream, const Settings& settings);

}  // namespace vulcine::apv
