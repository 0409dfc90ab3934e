#include "media/temporary_folder.hpp"

#include <unistd.h>

#include <set>

#include "media/task_window.hpp"

namespace vulcine::media {
namespace {

struct Registry {
    /// Passed through on the way to `use`, so that a stream of holders cannot starve `abandonAll`.
    std::mutex gate;
    std::shared_mutex use;
    std::mutex mutex;
    std::set<const TemporaryFolder*> folders;
};

Registry& registry() {
    // Never destroyed, since a signal may come while the process exits.
    static auto* const instance = new Registry;
    return *instance;
}

}  // namespace

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    const auto held = hold();
    const fs::path place = parent.empty() ? "." : parent;
    std::error_code error;
    for (fs::path folder = place; folder.has_relative_path() && !fs::exists(folder, error);
         folder = folder.parent_path()) {
        created_.push_back(folder);
    }
    fs::create_directories(place, error);
    std::string name = place / ".vulcine-XXXXXX";
    if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
    if (error) throw FileError(place, error.message());
    path_ = name;
    const std::scoped_lock lock(registry().mutex);
    registry().folders.insert(this);
}

TemporaryFolder::~TemporaryFolder() {
    const auto held = hold();
    remove();
    const std::scoped_lock lock(registry().mutex);
    registry().folders.erase(this);
}

std::shared_lock<std::shared_mutex> TemporaryFolder::hold() {
    const std::scoped_lock lock(registry().gate);
    return std::shared_lock(registry().use);
}

void TemporaryFolder::abandonAll() {
    registry().gate.lock();
    registry().use.lock();
    for (const TemporaryFolder* folder : registry().folders) folder->remove();
}

void TemporaryFolder::remove() const noexcept {
    std::error_code error;
    // Freeing a large file takes as long as writing it.
    TaskWindow<void> removals(ThreadPool::defaultSize(), 1);
    for (fs::recursive_directory_iterator entry(path_, error), end; !error && entry != end;
         entry.increment(error)) {
        removals.post(0, [file = entry->path()] { unlink(file.c_str()); });
    }
    removals.drain();
    fs::remove_all(path_, error);
    for (const fs::path& folder : created_) rmdir(folder.c_str());
}

}  // namespace vulcine::media
