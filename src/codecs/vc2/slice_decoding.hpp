#pragma once

// From slices to pixels, for whole pictures and for bands alike.

#include <span>
#include <vector>

#include "codecs/vc2/stages.hpp"
#include "vulcine/frame.hpp"

namespace vulcine::vc2 {

constexpr const char* doubtfulSlices = "the slices do not fill their data unit";

/// Adds damage that belongs to no one slice, unless it is already listed.
void report(std::vector<Damage>& damage, const std::string& cause);

/// Some slices of one picture.
struct CodedSlices {
    gpu::Buffer packet;
    std::span<const uint32_t> starts;  ///< As `findSlices` gives them.
    SliceSizing sizing;
    uint32_t slicesBefore;     ///< In its frame, for numbering damage.
    gpu::Buffer coefficients;  ///< Holds what the slices before these left.
    Picture target;
    std::vector<Damage>* damage;  ///< Is added to.
};

/// Decodes the same slices of several pictures, writes the rows that they complete, and waits.
void decodeSlices(gpu::Context& context, const Layout& layout, const std::vector<CodedSlices>& pictures,
                  Range slices);

}  // namespace vulcine::vc2
