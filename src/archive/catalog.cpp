#include "archive/catalog.hpp"

#include <fmt/format.h>

namespace vulcine::archive {

std::vector<std::string> safeParts(std::string_view name) {
    if (name.starts_with('/') || name.find('\0') != std::string_view::npos) return {};
    std::vector<std::string> parts;
    for (const fs::path& part : fs::path(name)) {
        if (part == "..") return {};
        if (!part.empty() && part != ".") parts.push_back(part);
    }
    return parts;
}

std::optional<Entry> Catalog::entry(uint64_t number) {
    try {
        std::optional<Entry> entry = storedEntry(number);
        if (!entry) return std::nullopt;
        const std::vector<std::string> parts = safeParts(entry->name);
        const size_t skipped = namesHaveFolder ? 1 : 0;
        if (parts.size() <= skipped)
            throw DataError("the name '" + entry->name + "' is not within the folder");
        if (namesHaveFolder) folder = parts.front();
        entry->name = fmt::to_string(fmt::join(parts.begin() + skipped, parts.end(), "/"));
        return entry;
    } catch (const DataError& error) {
        report(fmt::format("entry {}: {}", number, error.what()));
        return std::nullopt;
    }
}

void Catalog::report(const std::string& cause) {
    if (reported_.insert(cause).second) journal_.report(media::Fault{reader.file().name(), {}, {}, cause});
}

std::unique_ptr<Catalog> openCatalog(const media::File& file, media::Journal& journal, bool search) {
    if (auto catalog = openSealedCatalog(file, journal, false)) return catalog;
    if (auto catalog = openRawcookedCatalog(file, journal)) return catalog;
    return search ? openSealedCatalog(file, journal, true) : nullptr;
}

}  // namespace vulcine::archive
