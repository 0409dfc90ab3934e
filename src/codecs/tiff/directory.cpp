#include "codecs/tiff/directory.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "vulcine/error.hpp"

namespace vulcine::tiff {
namespace {

constexpr uint32_t classicVersion = 42;
constexpr uint32_t bigVersion = 43;
constexpr uint64_t entrySize = 12;

enum Type { Byte = 1, Short = 3, Long = 4, Ratio = 5 };

}  // namespace

Directory::Directory(std::span<const uint8_t> file)
    : file_(file), bigEndian_(!file.empty() && file[0] == 'M') {
    const uint32_t order = read(0, 2);
    const uint32_t version = read(2, 2);
    if ((order != 0x4949 && order != 0x4d4d) || (version != classicVersion && version != bigVersion)) {
        throw DataError("not a TIFF file: it starts with neither II* nor MM*");
    }
    if (version == bigVersion) throw UnsupportedData("BigTIFF is not supported");
    const uint64_t start = read(4, 4);
    const uint32_t count = read(start, 2);
    for (uint32_t i = 0; i < count; ++i) {
        const uint64_t offset = start + 2 + i * entrySize;
        entries_.emplace(static_cast<Tag>(read(offset, 2)), offset);
    }
    const uint64_t link = start + 2 + count * entrySize;
    hasNext_ = link + 4 <= file.size() && read(link, 4) != 0;
}

std::vector<Tag> Directory::tags() const {
    std::vector<Tag> tags;
    tags.reserve(entries_.size());
    for (const auto& entry : entries_) tags.push_back(entry.first);
    return tags;
}

std::vector<uint32_t> Directory::numbers(Tag tag) const {
    if (!has(tag)) return {};
    const uint64_t entry = entries_.at(tag);
    const uint32_t type = read(entry + 2, 2);
    if (type != Byte && type != Short && type != Long && type != Ratio) {
        throw UnsupportedData(fmt::format("TIFF tag {} is of type {}", static_cast<int>(tag), type));
    }
    const uint32_t size = type == Byte ? 1 : type == Short ? 2 : 4;
    const uint64_t count = uint64_t{read(entry + 4, 4)} * (type == Ratio ? 2 : 1);
    const uint64_t start = count * size <= 4 ? entry + 8 : read(entry + 8, 4);
    std::vector<uint32_t> numbers;
    for (uint64_t i = 0; i < count; ++i) numbers.push_back(read(start + i * size, size));
    return numbers;
}

uint32_t Directory::number(Tag tag, uint32_t absent) const {
    const std::vector<uint32_t> all = numbers(tag);
    if (all.empty()) return absent;
    if (std::ranges::min(all) != std::ranges::max(all)) {
        throw UnsupportedData(fmt::format("TIFF tag {} differs between samples", static_cast<int>(tag)));
    }
    return all.front();
}

uint32_t Directory::read(uint64_t offset, uint32_t size) const {
    if (offset + size > file_.size()) {
        throw DataError(
            fmt::format("the file is cut short: its {} bytes end before its TIFF tags do", file_.size()));
    }
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; ++i) value = value << 8 | file_[offset + (bigEndian_ ? i : size - 1 - i)];
    return value;
}

}  // namespace vulcine::tiff
