#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/file.hpp"
#include "media/frame_names.hpp"
#include "media/journal.hpp"

namespace vulcine::media {

/// The files of one reel of numbered pictures.
struct Sequence {
    struct Picture {
        int64_t number = 0;
        std::string name;
    };

    fs::path path;  ///< As the user gave it.
    fs::path folder;
    std::optional<NamePattern> pattern;  ///< No value for one picture without a number.
    std::vector<Picture> pictures;       ///< In order, and at least one. The numbers may have gaps.
    std::vector<std::string> sounds;     ///< The WAV files, if `path` is a folder.

    /// With the gaps.
    int64_t frameCount() const { return pictures.back().number - pictures.front().number + 1; }
    /// The path that a frame has, or would have if it were not missing.
    fs::path pathOf(int64_t index) const;
};

/// No value unless `path` is a folder, a pattern or a picture.
/// Throws for one that holds no pictures, more than one sequence, or a number twice.
std::optional<Sequence> findSequence(const fs::path& path, Journal& journal);

/// The names in a folder, sorted, without subfolders and hidden files. An empty path is the current folder.
std::vector<std::string> listFiles(const fs::path& folder);

}  // namespace vulcine::media
