#pragma once

// In a picture's header a timecode is the BCD digits HHMMSSFF, with the flags of SMPTE ST 12 in the bits
// that they leave. Above 30 frames a second the digits count pairs of frames, and a flag marks the second of
// a pair.

#include "vulcine/video_info.hpp"

namespace vulcine {

/// No value if the word is no time at this rate.
std::optional<Timecode> readTimecode(uint32_t word, Rational rate);

/// No value if the digits cannot count so many frames.
std::optional<uint32_t> timecodeWord(const Timecode& timecode, Rational rate);

}  // namespace vulcine
