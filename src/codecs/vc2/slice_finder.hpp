#pragma once

// Where the slices of a picture or fragment start.

#include <cstdint>
#include <span>
#include <vector>

#include "codecs/vc2/transform.hpp"

namespace vulcine::vc2 {

// In place of a start.
constexpr uint32_t missingSlice = 0xFFFFFFFF;
constexpr uint32_t misplacedSlice = 0xFFFFFFFE;

struct FoundSlices {
    std::vector<uint32_t> starts;
    size_t end = 0;
    bool doubtful = false;  ///< They do not fill their data unit, and there is no telling which is to blame.
};

/// Finds `count` slices, from number `first`, that begin at `start`. If `exact`, they should end with
/// `bytes`.
FoundSlices findSlices(std::span<const uint8_t> bytes, size_t start, bool exact,
                       const TransformParameters& parameters, uint32_t first, uint32_t count);

}  // namespace vulcine::vc2
