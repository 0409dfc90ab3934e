#pragma once

#include "media/reel.hpp"

namespace vulcine::media {

/// Containers hold HDR metadata as side data, and APV in its frames. This gives each of `reel.sideData` and
/// `reel.video` what only the other has. Where both have it, the container's stands.
void shareHdrMetadata(Reel& reel);

}  // namespace vulcine::media
