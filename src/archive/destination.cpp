#include "archive/destination.hpp"

#include <fcntl.h>

#include <climits>

#include "media/staging.hpp"

namespace vulcine::archive {
namespace {

/// Stands in a folder for as long as only some of the files have been moved there.
constexpr const char* unfinishedMark = "RESTORE-INCOMPLETE";

fs::path withoutLastSlash(const fs::path& path) {
    return path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
}

fs::file_status statusOf(const fs::path& path) {
    std::error_code missing;
    return fs::symlink_status(path, missing);
}

bool isExistingFolder(const fs::path& path) {
    if (!fs::exists(statusOf(path))) return false;
    std::error_code dangling;
    if (!fs::is_directory(path, dangling)) throw Error(path.string() + " exists and is no folder");
    return true;
}

/// The first of `NAME.damaged`, `NAME.damaged2` and so on that is free. A long name is cut to make room.
fs::path damagedPath(const fs::path& path) {
    for (int count = 1;; ++count) {
        const std::string suffix = ".damaged" + (count > 1 ? std::to_string(count) : "");
        fs::path candidate =
            path.parent_path() / (path.filename().string().substr(0, NAME_MAX - suffix.size()) + suffix);
        if (!fs::exists(statusOf(candidate))) return candidate;
    }
}

}  // namespace

Destination::Destination(const fs::path& folder, bool overwrite, const fs::path& archive)
    : folder_(withoutLastSlash(folder)),
      overwrite_(overwrite),
      archive_(media::fileId(archive)),
      exists_(isExistingFolder(folder_)),
      // A new folder appears whole, in one step.
      temporary_(exists_ ? folder_ : folder_.parent_path()),
      staged_(temporary_.path() / "folder") {
    makeFolder("");
}

void Destination::checkFree(const std::string& name, bool isFolder) const {
    const fs::path whole = folder_ / name;
    fs::path path = folder_;
    for (const fs::path& part : fs::path(name)) {
        const fs::file_status status = statusOf(path /= part);
        if (!fs::exists(status)) return;
        if (isFolder || path != whole) {
            if (!fs::is_directory(status))
                throw Error(path.string() + " is in the way: it is a file or a link, not a folder");
        } else if (fs::is_directory(status) || fs::is_other(status)) {
            throw Error(path.string() + " exists and is no ordinary file");
        } else if (!fs::is_symlink(status) && media::fileId(path) == archive_) {
            throw UsageError(path.string() + " is the archive, and cannot be replaced");
        } else if (!overwrite_) {
            throw Error(path.string() + " exists; -y overwrites it");
        }
    }
}

media::File Destination::create(const std::string& name) const {
    makeFolder(fs::path(name).parent_path());
    const auto held = media::TemporaryFolder::hold();
    return {staged_ / name, O_WRONLY | O_CREAT | O_EXCL, folder_ / name};
}

void Destination::withdraw(const std::string& name, bool keep) {
    const auto held = media::TemporaryFolder::hold();
    if (!keep) {
        fs::remove(staged_ / name);
        return;
    }
    const std::scoped_lock lock(mutex_);
    media::moveFile(staged_ / name, temporary_.path() / std::to_string(damaged_.size()), false);
    damaged_.push_back(name);
}

void Destination::addFolder(const std::string& name) const {
    makeFolder(name);
}

void Destination::addLink(const std::string& name, const std::string& target) {
    makeFolder(fs::path(name).parent_path());
    links_.emplace_back(name, target);
}

void Destination::makeFolder(const fs::path& name) const {
    const auto held = media::TemporaryFolder::hold();
    std::error_code error;
    fs::create_directories(staged_ / name, error);
    if (error) throw media::FileError(folder_ / name, error.message());
}

void Destination::commit() {
    const auto held = media::TemporaryFolder::hold();
    // Links come last, when every folder is there, so that no name can lead through one.
    for (const auto& [name, target] : links_) {
        std::error_code error;
        fs::create_symlink(target, staged_ / name, error);
        if (error) throw media::FileError(folder_ / name, error.message());
    }
    // Only now is it known which names the undamaged files need.
    for (size_t i = 0; i < damaged_.size(); ++i) {
        media::moveFile(temporary_.path() / std::to_string(i), damagedPath(staged_ / damaged_[i]), false);
    }
    if (!exists_) return media::moveFile(staged_, folder_, false);

    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staged_)) {
        checkFree(entry.path().lexically_relative(staged_), fs::is_directory(entry.symlink_status()));
    }
    // One that an earlier restore left stays as well, since this one may be of other files.
    const fs::path mark = folder_ / unfinishedMark;
    const bool marks = !fs::exists(statusOf(staged_ / unfinishedMark)) && !fs::exists(statusOf(mark));
    if (marks) media::File(mark, O_WRONLY | O_CREAT | O_EXCL, mark).close();
    merge("");
    if (marks) fs::remove(mark);
}

void Destination::merge(const fs::path& name) const {
    // A folder that changes while it is listed may hide entries, so it is listed until it is empty.
    while (!fs::is_empty(staged_ / name)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(staged_ / name)) {
            const fs::path child = name / entry.path().filename();
            if (fs::is_directory(statusOf(entry.path())) && fs::is_directory(statusOf(folder_ / child))) {
                merge(child);
                fs::remove(entry.path());
            } else {
                media::moveFile(entry.path(), folder_ / child, overwrite_);
            }
        }
    }
}

}  // namespace vulcine::archive
