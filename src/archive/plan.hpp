#pragma once

// How each thing in a folder is to be stored.

#include <map>

#include "archive/listing.hpp"
#include "archive/picture_file.hpp"
#include "archive/wav.hpp"

namespace vulcine::archive {

struct Member {
    const Listing::Item* item = nullptr;
    std::optional<int64_t> frame;  ///< Its place in its sequence, counting gaps.
};

/// Pictures that become a video track.
struct Sequence {
    std::vector<Member> frames;
    int64_t length = 0;  ///< In frames, with its gaps and empty files.
    std::string codec;

    /// A frame of the commonest size, which all others must resemble.
    const Listing::Item* model = nullptr;
    PictureFile picture;
    VideoInfo video;
    Bytes modelBytes;  ///< Kept to be read only once, if there is room.
};

struct Sound {
    const Listing::Item* item = nullptr;
    Wav wav;
};

struct Plan {
    std::vector<Sequence> sequences;
    std::vector<Sound> sounds;
    std::vector<Member> verbatim;
    std::vector<const Listing::Item*> nodes;  ///< Empty folders and links.

    uint64_t entryCount() const;
};

/// Reports together all faults that names, sizes and first headers reveal. If the journal salvages, the
/// plan keeps those files verbatim. `frameRate`, if known, replaces that of the headers.
Plan makePlan(const Listing& listing, Rational frameRate, media::Journal& journal);

/// Reads a whole picture file into memory from `allocate`. Throws DataError for one that is too large.
Bytes readPicture(const Listing& listing, const Listing::Item& item,
                  const std::function<Bytes(size_t)>& allocate);

/// Throws DataError unless the file can be a frame of the sequence.
PictureFile splitFrame(const Sequence& sequence, View file);

/// Records that the real RAWcooked cannot restore something.
void noteObstacle(media::Journal& journal, std::string_view name, const std::string& obstacle);

}  // namespace vulcine::archive
