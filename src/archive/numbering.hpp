#pragma once

// Sorts the pictures of a folder into sequences by their names.

#include "archive/listing.hpp"

namespace vulcine::archive {

struct NumberedItem {
    const Listing::Item* item = nullptr;
    int64_t number = 0;
};

struct NumberedGroup {
    /// In order of their numbers, which may repeat or have gaps.
    std::vector<NumberedItem> members;
    std::optional<size_t> place;  ///< Which of the numbers in a name counts. No value if there is none.

    /// The name that a missing member would have had.
    std::string nameOf(int64_t number) const;
};

/// In order of their first names.
std::vector<NumberedGroup> groupByNumbering(const std::vector<const Listing::Item*>& pictures);

}  // namespace vulcine::archive
