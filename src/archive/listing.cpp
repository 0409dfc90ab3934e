#include "archive/listing.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

namespace vulcine::archive {
namespace {

using Item = Listing::Item;
using Type = Listing::Type;

uint64_t stampOf(const struct stat& status) {
    const std::array<int64_t, 4> times{status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                       status.st_ctim.tv_nsec};
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(times.data()), sizeof times});
}

/// `prefix` is empty or ends with a slash. An item's name is valid during its visit.
/// Returns whether the subfolder holds anything.
bool walk(const fs::path& folder, const std::string& prefix, const std::function<void(const Item&)>& visit) {
    bool found = false;
    std::error_code error;
    for (fs::directory_iterator entry(folder / prefix, error), end; !error && entry != end;
         entry.increment(error)) {
        found = true;
        struct stat status {};
        if (lstat(entry->path().c_str(), &status) != 0) throw media::FileError(entry->path(), errno);
        const std::string name = prefix + entry->path().filename().string();
        if (!S_ISDIR(status.st_mode)) {
            const Type type = S_ISREG(status.st_mode)   ? Type::File
                              : S_ISLNK(status.st_mode) ? Type::Link
                                                        : Type::Special;
            visit({name, static_cast<uint64_t>(status.st_size), stampOf(status), type});
        } else if (!walk(folder, name + '/', visit)) {
            visit({.name = name, .type = Type::EmptyFolder});
        }
    }
    if (error) throw media::FileError(folder / prefix, error.message());
    return found;
}

}  // namespace

Listing::Listing(fs::path folder) : folder_(std::move(folder)) {
    walk(folder_, "", [&](Item item) {
        auto* kept = static_cast<char*>(names_.allocate(item.name.size(), 1));
        item.name = {kept, item.name.copy(kept, item.name.size())};
        items_.push_back(item);
    });
    std::ranges::sort(items_, {}, &Item::name);
}

media::File Listing::open(const Item& item) const {
    // Something else may have taken the file's place, and must neither be followed nor hang the job.
    return {pathOf(item), O_RDONLY | O_NOFOLLOW | O_NONBLOCK, pathOf(item)};
}

std::vector<media::Fault> Listing::changes() const {
    std::vector<media::Fault> faults;
    const auto report = [&](const Item& item, const std::string& change) {
        faults.push_back({pathOf(item), {}, {}, "it " + change + " while the folder was being archived"});
    };
    std::vector<bool> seen(items_.size());
    walk(folder_, "", [&](const Item& now) {
        const auto then = std::ranges::lower_bound(items_, now.name, {}, &Item::name);
        if (then == items_.end() || then->name != now.name) return report(now, "appeared");
        seen[then - items_.begin()] = true;
        if (then->size != now.size || then->stamp != now.stamp || then->type != now.type)
            report(now, "changed");
    });
    for (size_t i = 0; i < items_.size(); ++i) {
        if (!seen[i]) report(items_[i], "disappeared");
    }
    return faults;
}

}  // namespace vulcine::archive
