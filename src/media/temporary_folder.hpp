#pragma once

#include <shared_mutex>
#include <vector>

#include "media/file.hpp"

namespace vulcine::media {

/// A hidden folder that is removed with all it holds.
class TemporaryFolder {
public:
    /// Creates `parent` if need be, and removes it again if nothing else is put there.
    explicit TemporaryFolder(const fs::path& parent);
    TemporaryFolder(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const fs::path& path() const { return path_; }

    /// Hold this while adding or moving files. `abandonAll` waits for it.
    [[nodiscard]] static std::shared_lock<std::shared_mutex> hold();

    /// For a process that is about to exit: removes every temporary folder, from any thread.
    /// Whatever touches one afterwards waits for ever.
    static void abandonAll();

private:
    void remove() const noexcept;

    fs::path path_;
    std::vector<fs::path> created_;
};

}  // namespace vulcine::media
