#pragma once

#include <deque>
#include <memory_resource>

#include "archive/bytes.hpp"
#include "media/journal.hpp"

namespace vulcine::archive {

/// Everything in a folder and its subfolders at one moment. Links are not followed.
class Listing {
public:
    enum class Type { File, EmptyFolder, Link, Special };

    struct Item {
        std::string_view name;  ///< Its path within the folder.
        uint64_t size = 0;
        uint64_t stamp = 0;  ///< Changes when it is written to or replaced.
        Type type = Type::File;
    };

    explicit Listing(fs::path folder);

    const fs::path& folder() const { return folder_; }
    /// Sorted by name.
    const std::deque<Item>& items() const { return items_; }
    fs::path pathOf(const Item& item) const { return folder_ / item.name; }

    media::File open(const Item& item) const;

    /// Lists the folder again, and tells what has appeared, changed or gone.
    std::vector<media::Fault> changes() const;

private:
    fs::path folder_;
    std::pmr::monotonic_buffer_resource names_;
    std::deque<Item> items_;
};

}  // namespace vulcine::archive
