#pragma once

// What the encoder makes of a stream and its settings.

#include <cstdint>
#include <optional>

#include "codecs/vc2/codec.hpp"

namespace vulcine::vc2 {

struct Choices {
    SequenceHeader sequence;
    Transform transform;
    bool fragments = false;
    bool lossless = false;
    uint64_t frameBytes = 0;  ///< Of every packet, unless it is lossless.
    bool rateIsDefault = false;
};

/// Throws UsageError.
Choices choose(const VideoInfo& stream, const Settings& settings);

}  // namespace vulcine::vc2
