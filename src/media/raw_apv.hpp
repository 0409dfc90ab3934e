#pragma once

// Raw APV (RFC 9924, appendix A): access units, each after its size. Only libavformat 62 knows it.

#include "media/libav.hpp"

namespace vulcine::media {

/// Leaves the input at its start.
bool startsAsRawApv(AVIOContext& input);

/// As av_read_frame. In a file, a wrong size harms no other access unit, and `log` tells of it.
/// A pipe ends at such damage.
int readRawApv(AVIOContext& input, AVPacket& packet, av::ErrorLog& log);

}  // namespace vulcine::media
