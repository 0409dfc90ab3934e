#pragma once

#include <functional>
#include <optional>
#include <set>

#include "media/temporary_folder.hpp"

namespace vulcine::media {

/// Renames a file or folder. Throws if something is in the way, unless it may be replaced.
void moveFile(const fs::path& from, const fs::path& to, bool replace);

/// The files of one output. They are written in a hidden folder and get their names together or not at all.
class Staging {
public:
    Staging(fs::path folder, bool overwrite, std::function<std::set<FileId>()> inputs);

    /// Throws if a file of this name is there and may not be replaced.
    void checkFree(const std::string& name);

    /// For writing and reading. Thread-safe.
    File create(const std::string& name) const;

    /// Moves every file to its place. If one cannot go there, all is put back as it was.
    void commit();

private:
    fs::path folder_;
    bool overwrite_;
    std::function<std::set<FileId>()> findInputs_;
    std::optional<std::set<FileId>> inputs_;
    TemporaryFolder temporary_;
};

}  // namespace vulcine::media
