#pragma once

#include <filesystem>
#include <vector>

#include "vulcine/vulcine.hpp"

namespace vulcine::bench {

/// The benchmark clip: six pictures enlarged into a mosaic, panning, under film grain.
struct ClipOptions {
    uint32_t width = 3840;
    uint32_t height = 2160;
    std::filesystem::path pictures;  ///< A folder of PNG photographs. Empty for generated patterns.
    double grain = 0.006;  ///< Standard deviation over full scale. This much codes like a film scan.
};

constexpr const char* clipLayout = "gbrp16le";

/// Its frames, in `clipLayout`.
std::vector<Bytes> makeClip(const Device& device, const ClipOptions& options);

}  // namespace vulcine::bench
