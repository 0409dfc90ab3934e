#include "media/staging.hpp"

#include <fcntl.h>

#include <cstdio>

namespace vulcine::media {
namespace {

[[noreturn]] void refuseExisting(const fs::path& path) {
    throw Error(path.string() + " exists; -y overwrites it");
}

bool isThere(const fs::path& path) {
    std::error_code missing;
    return fs::exists(fs::symlink_status(path, missing));
}

}  // namespace

void moveFile(const fs::path& from, const fs::path& to, bool replace) {
    int result = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), replace ? 0 : RENAME_NOREPLACE);
    // Network file systems do not know the flag.
    if (result != 0 && errno == EINVAL) {
        if (!replace && isThere(to)) refuseExisting(to);
        result = rename(from.c_str(), to.c_str());
    }
    if (result != 0 && errno == EEXIST) refuseExisting(to);
    if (result != 0) throw FileError(to, errno);
}

Staging::Staging(fs::path folder, bool overwrite, std::function<std::set<FileId>()> inputs)
    : folder_(std::move(folder)),
      overwrite_(overwrite),
      findInputs_(std::move(inputs)),
      temporary_(folder_) {}

void Staging::checkFree(const std::string& name) {
    const fs::path path = folder_ / name;
    if (!isThere(path)) return;
    if (!inputs_) inputs_ = findInputs_ ? findInputs_() : std::set<FileId>{};
    if (const auto id = fileId(path); id && inputs_->contains(*id)) {
        throw UsageError(path.string() + " is an input, and cannot be the output too");
    }
    std::error_code dangling;
    if (fs::is_directory(path, dangling) || fs::is_other(path, dangling))
        throw Error(path.string() + " exists and is no ordinary file");
    if (!overwrite_) refuseExisting(path);
}

File Staging::create(const std::string& name) const {
    const auto held = TemporaryFolder::hold();
    return {temporary_.path() / name, O_RDWR | O_CREAT | O_EXCL, folder_ / name};
}

void Staging::commit() {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(temporary_.path()))
        names.push_back(entry.path().filename());
    for (const std::string& name : names) checkFree(name);

    const auto held = TemporaryFolder::hold();
    const fs::path replaced = temporary_.path() / "replaced";
    // One file replaces another in a single step. Of many, the old are kept until all are in place.
    const bool keepOld = overwrite_ && names.size() > 1;
    if (keepOld) fs::create_directory(replaced);
    size_t placed = 0;
    try {
        for (const std::string& name : names) {
            if (keepOld && isThere(folder_ / name)) moveFile(folder_ / name, replaced / name, true);
            moveFile(temporary_.path() / name, folder_ / name, overwrite_);
            ++placed;
        }
    } catch (const Error&) {
        std::error_code ignored;
        for (size_t i = 0; i <= placed; ++i) {
            if (i < placed) fs::remove(folder_ / names[i], ignored);
            fs::rename(replaced / names[i], folder_ / names[i], ignored);
        }
        throw;
    }
}

}  // namespace vulcine::media
