#pragma once

#include "media/file.hpp"
#include "media/journal.hpp"

namespace vulcine::media {

/// Notes what a MOV or MP4 file says of its pictures in atoms that libavformat does not pass on.
void noteLostAtoms(const File& file, Journal& journal);

}  // namespace vulcine::media
