#pragma once

// What sets the six kinds of ProRes apart. The bitstream is the same for all of them.

#include <span>
#include <string_view>

#include "codecs/codec.hpp"
#include "codecs/prores/syntax.hpp"

namespace vulcine::prores {

struct Profile {
    std::string_view name;  ///< As the setting `profile` has it.
    std::string_view title;
    std::string_view fourcc;
    uint32_t chromaShift;
    std::array<Weights, 2> weights;
    /// The squared error that a bit is worth at a qScale of 1, in sixteenths.
    uint32_t lambda;
};

/// Null for an unknown one.
const Profile* findProfile(std::string_view fourcc);

/// That of the settings, or else HQ, or 4444 if `prefer444`. Throws UsageError for an unknown name.
const Profile& chooseProfile(const Settings& settings, bool prefer444);

/// The size of a frame, without its alpha, at Apple's published data rate.
uint64_t targetBytes(const Profile& profile, uint32_t width, uint32_t height);

}  // namespace vulcine::prores
