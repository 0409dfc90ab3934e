#pragma once

// A DPX or TIFF file as three runs of bytes: what precedes the picture, the picture, and what follows it.

#include "archive/bytes.hpp"
#include "picture/packing.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::archive {

struct PictureFile {
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    uint64_t offset = 0;
    Packing layout;  ///< From `offset` on.

    /// What keeps RAWcooked from rebuilding the file. Empty if nothing does.
    std::string obstacle;
    /// Whether the rows stay as they are stored, although that is not upright.
    bool turned = false;
};

/// `codec` is `dpx` or `tiff`. Throws DataError.
PictureFile splitPicture(const std::string& codec, View file);

/// The layout of a picture in one of RAWcooked's archives. Throws DataError.
Packing rawcookedLayout(View before, View after, std::optional<uint64_t> fileSize, const VideoInfo& video);

}  // namespace vulcine::archive
