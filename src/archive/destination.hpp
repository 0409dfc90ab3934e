#pragma once

#include <mutex>

#include "archive/bytes.hpp"
#include "media/temporary_folder.hpp"

namespace vulcine::archive {

/// The folder that a restore fills. All is built in a hidden folder and moved into place at the end.
/// Names must be safe (see `safeParts`), and no link is ever followed.
class Destination {
public:
    /// `archive` is never replaced.
    Destination(const fs::path& folder, bool overwrite, const fs::path& archive);

    /// Whether there is anything that names could clash with.
    bool exists() const { return exists_; }
    /// Throws if something is in the way that may not be replaced.
    void checkFree(const std::string& name, bool isFolder) const;

    /// Thread-safe, as is `withdraw`.
    media::File create(const std::string& name) const;
    /// Removes a file that turned out to be damaged, or keeps it as `NAME.damaged`.
    void withdraw(const std::string& name, bool keep);

    void addFolder(const std::string& name) const;
    void addLink(const std::string& name, const std::string& target);

    void commit();

private:
    void makeFolder(const fs::path& name) const;
    void merge(const fs::path& name) const;

    fs::path folder_;
    bool overwrite_;
    std::optional<media::FileId> archive_;
    bool exists_;
    media::TemporaryFolder temporary_;
    fs::path staged_;
    std::vector<std::pair<std::string, std::string>> links_;
    std::mutex mutex_;
    std::vector<std::string> damaged_;  ///< Each waits beside `staged_`, named by its index.
};

}  // namespace vulcine::archive
