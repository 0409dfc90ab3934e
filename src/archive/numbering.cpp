#include "archive/numbering.hpp"

#include <algorithm>
#include <map>

#include "media/frame_names.hpp"

namespace vulcine::archive {
namespace {

using Items = std::vector<const Listing::Item*>;

size_t leafOffset(std::string_view name) {
    return name.rfind('/') + 1;
}

std::vector<std::string_view> runsOf(const Listing::Item& item) {
    return media::numbersIn(item.name.substr(leafOffset(item.name)));
}

/// How many values there are at one place in the names, and how far they spread. None if one is too long.
std::pair<size_t, int64_t> variety(const Items& items, size_t place) {
    std::vector<int64_t> values;
    for (const Listing::Item* item : items) {
        const auto number = media::parseNumber(runsOf(*item)[place]);
        if (!number) return {0, 0};
        values.push_back(*number);
    }
    std::ranges::sort(values);
    const int64_t spread = values.back() - values.front();
    return {std::unique(values.begin(), values.end()) - values.begin(), -spread};
}

/// Names of one shape differ only in their numbers. The frame number is that with the most values, then
/// that whose values lie closest, and then the last. The others tell sequences apart, as in `r2_0001.dpx`,
/// unless they change with nearly every frame, as a time of day does.
void splitShape(const Items& items, std::vector<NumberedGroup>& groups) {
    std::optional<size_t> place;
    std::pair<size_t, int64_t> best{1, INT64_MIN};
    for (size_t i = 0; i < runsOf(*items.front()).size(); ++i) {
        if (const auto found = variety(items, i); found >= best) std::tie(place, best) = std::pair(i, found);
    }
    if (!place) {
        for (const Listing::Item* item : items) groups.push_back({{{item, 0}}});
        return;
    }

    std::map<std::string, std::vector<NumberedItem>> byOthers;
    for (const Listing::Item* item : items) {
        const auto runs = runsOf(*item);
        std::string others;
        for (size_t i = 0; i < runs.size(); ++i) others.append(i == *place ? "" : runs[i]).push_back('/');
        byOthers[others].push_back({item, media::parseNumber(runs[*place]).value_or(0)});
    }
    const bool isOne = best.first == items.size() && -best.second < 2 * std::ssize(items) &&
                       2 * byOthers.size() > items.size();
    if (isOne) groups.push_back({{}, place});
    for (auto& [others, members] : byOthers) {
        if (isOne) {
            groups.back().members.insert(groups.back().members.end(), members.begin(), members.end());
        } else {
            groups.push_back({std::move(members), place});
        }
    }
}

}  // namespace

std::string NumberedGroup::nameOf(int64_t number) const {
    const std::string_view name = members.front().item->name;
    const std::string_view run = runsOf(*members.front().item).at(place.value_or(0));
    const size_t start = run.data() - name.data();
    const std::string prefix(name.substr(0, start));
    const std::string suffix(name.substr(start + run.size()));
    return media::NamePattern{prefix, run.size(), suffix}.name(number);
}

std::vector<NumberedGroup> groupByNumbering(const Items& pictures) {
    std::map<std::pair<std::string_view, std::string>, Items> shapes;
    for (const Listing::Item* item : pictures) {
        const size_t leaf = leafOffset(item->name);
        shapes[{item->name.substr(0, leaf), media::shapeOf(std::string(item->name.substr(leaf)))}].push_back(
            item);
    }
    std::vector<NumberedGroup> groups;
    for (const auto& [shape, items] : shapes) splitShape(items, groups);
    for (NumberedGroup& group : groups) {
        std::ranges::sort(group.members, {},
                          [](auto& member) { return std::pair(member.number, member.item->name); });
    }
    std::ranges::sort(groups, {},
                      [](const NumberedGroup& group) { return group.members.front().item->name; });
    return groups;
}

}  // namespace vulcine::archive
