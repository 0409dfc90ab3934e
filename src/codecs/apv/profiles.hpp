#pragma once

// Profiles, levels and bands (RFC 9924, 9.3 and 9.4).

#include "codecs/apv/syntax.hpp"
#include "codecs/codec.hpp"

namespace vulcine::apv {

struct Profile {
    std::string name;
    uint32_t code;
    PixelFormat format;  ///< The most that it holds.
};

/// Null for an unknown one.
const Profile* findProfile(uint32_t code);

/// That of the setting, or else the one that is nearest to `wanted`. Throws UsageError.
const Profile& chooseProfile(const Settings& settings, const PixelFormat& wanted);

/// Sets the lowest level, from `band` up, that allows such frames at this rate and size.
void chooseLevel(FrameHeader& header, Rational frameRate, uint64_t frameBytes, uint32_t band);

}  // namespace vulcine::apv
