#include "media/sequence.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace vulcine::media {
namespace {

using Names = std::vector<std::string>;

[[noreturn]] void refuseSecondSequence(const fs::path& folder, const std::string& one,
                                       const std::string& other) {
    throw Error(fmt::format(
        "{} holds more than one sequence, as in {} and {}; choose one with a pattern like name_%06d.dpx",
        folder.string(), one, other));
}

/// The largest group of like names. Lone pictures that cannot be its frames are left out.
Names choosePictures(const fs::path& folder, const Names& names, Journal& journal) {
    std::map<std::string, Names> groups;
    for (const std::string& name : names) {
        if (!pictureCodecOf(name).empty()) groups[shapeOf(name)].push_back(name);
    }
    if (groups.empty()) throw Error(folder.string() + " holds no pictures");
    const auto rank = [](const Names& group) {
        return std::pair(group.size(), !numbersIn(group[0]).empty());
    };
    const Names& reel = std::max_element(groups.begin(), groups.end(), [&](auto& a, auto& b) {
                            return rank(a.second) < rank(b.second);
                        })->second;
    for (const auto& [shape, group] : groups) {
        if (&group == &reel) continue;
        const bool unlike =
            numbersIn(group[0]).empty() || pictureCodecOf(group[0]) != pictureCodecOf(reel[0]);
        if (group.size() > 1 || !unlike || rank(group) == rank(reel))
            refuseSecondSequence(folder, reel[0], group[0]);
        journal.note(group[0] + " is no frame of the sequence and is left out");
    }
    return reel;
}

/// The frame number is the one that differs among names of one shape, or else the last.
std::optional<NamePattern> patternOf(const Names& names) {
    const std::string& first = names.front();
    const auto runs = numbersIn(first);
    if (runs.empty()) return std::nullopt;
    const auto lastRuns = numbersIn(names.back());
    const auto differing = std::mismatch(runs.rbegin(), runs.rend(), lastRuns.rbegin()).first;
    const std::string_view run = differing == runs.rend() ? runs.back() : *differing;
    if (!parseNumber(run)) return std::nullopt;
    const size_t start = run.data() - first.data();
    return NamePattern{first.substr(0, start), run.size(), first.substr(start + run.size())};
}

void addPictures(Sequence& sequence, const Names& names) {
    auto& pictures = sequence.pictures;
    for (const std::string& name : names) {
        const auto number = sequence.pattern ? sequence.pattern->match(name) : std::optional<int64_t>(0);
        if (!number) refuseSecondSequence(sequence.path, names.front(), name);
        pictures.push_back({*number, name});
    }
    std::stable_sort(pictures.begin(), pictures.end(), [](auto& a, auto& b) { return a.number < b.number; });
    const auto twin = std::adjacent_find(pictures.begin(), pictures.end(),
                                         [](auto& a, auto& b) { return a.number == b.number; });
    if (twin != pictures.end()) {
        throw Error(fmt::format("{}: {} and {} have the same number", sequence.path.string(), twin[0].name,
                                twin[1].name));
    }
    if (sequence.pattern) {
        NamePattern& pattern = *sequence.pattern;
        pattern.digits = pictures.front().name.size() - pattern.prefix.size() - pattern.suffix.size();
    }
}

Names matching(const fs::path& path, const NamePattern& pattern, Journal& journal) {
    Names names;
    for (std::string& name : listFiles(path.parent_path())) {
        const auto number = pattern.match(name);
        if (!number) continue;
        if (pattern.digits == 0 || pattern.name(*number).size() == name.size()) {
            names.push_back(std::move(name));
        } else {
            journal.note("files whose numbers have more or fewer digits than the pattern are left out");
        }
    }
    if (names.empty()) throw Error("no file matches " + path.string());
    return names;
}

}  // namespace

fs::path Sequence::pathOf(int64_t index) const {
    const int64_t number = pictures.front().number + index;
    const auto found =
        std::partition_point(pictures.begin(), pictures.end(), [&](auto& p) { return p.number < number; });
    return folder / (found->number == number ? found->name : pattern->name(number));
}

std::vector<std::string> listFiles(const fs::path& folder) {
    Names names;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        std::string name = entry.path().filename();
        std::error_code unreadable;
        if (!name.starts_with('.') && !entry.is_directory(unreadable)) names.push_back(std::move(name));
    }
    if (error) throw FileError(folder, error.message());
    std::sort(names.begin(), names.end());
    return names;
}

std::optional<Sequence> findSequence(const fs::path& path, Journal& journal) {
    if (path == "-") return std::nullopt;
    std::error_code missing;
    const fs::file_status status = fs::status(path, missing);
    const std::string name = path.filename();
    Sequence sequence{path, path.parent_path()};
    Names names;
    if (fs::is_directory(status)) {
        const Names all = listFiles(path);
        std::copy_if(all.begin(), all.end(), std::back_inserter(sequence.sounds),
                     [](auto& file) { return extensionOf(file) == ".wav"; });
        sequence.folder = path;
        names = choosePictures(path, all, journal);
        sequence.pattern = patternOf(names);
    } else if (fs::is_regular_file(status) && !pictureCodecOf(name).empty()) {
        names = {name};
        sequence.pattern = patternOf(names);
    } else if (!fs::exists(status) && (sequence.pattern = NamePattern::parse(name))) {
        names = matching(path, *sequence.pattern, journal);
    } else {
        return std::nullopt;
    }
    addPictures(sequence, names);
    return sequence;
}

}  // namespace vulcine::media
