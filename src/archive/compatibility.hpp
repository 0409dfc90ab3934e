#pragma once

// What RAWcooked 25.12 can rebuild. An obstacle is the reason why it cannot, or empty.

#include <map>

#include "archive/picture_file.hpp"
#include "archive/wav.hpp"
#include "codecs/dpx/header.hpp"
#include "codecs/tiff/directory.hpp"

namespace vulcine::archive {

std::string rawcookedObstacle(const dpx::Header& header, const PictureFile& picture);
std::string rawcookedObstacle(const tiff::Directory& directory, const PictureFile& picture);
std::string rawcookedObstacle(const Wav& wav);

/// Whether RAWcooked, which reads only a track's first header, rebuilds a later picture right.
bool packedAlike(const PictureFile& first, const PictureFile& later);

/// FFV1 settings whose slices RAWcooked can pack such pictures from. No value if there are none.
std::optional<std::map<std::string, std::string>> settingsForRawcooked(const VideoInfo& video,
                                                                       const Storage& storage);

}  // namespace vulcine::archive
