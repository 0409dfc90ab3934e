#include "media/mov_atoms.hpp"

#include <array>
#include <vector>

#include <fmt/core.h>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::media {
namespace {

/// The contents of an atom, or of the file.
struct Extent {
    uint64_t start;
    uint64_t end;

    Extent after(uint64_t bytes) const { return {std::min(start + bytes, end), end}; }
};

/// Zeros past its end.
std::array<uint8_t, 16> headOf(const File& file, Extent extent) {
    std::array<uint8_t, 16> bytes{};
    file.readAt(extent.start,
                std::span(bytes).first(std::min<uint64_t>(bytes.size(), extent.end - extent.start)));
    return bytes;
}

/// The atoms of a type, or of any if it is empty, among the first few in each parent.
std::vector<Extent> atomsIn(const File& file, const std::vector<Extent>& parents, std::string_view type) {
    constexpr size_t most = 64;
    std::vector<Extent> atoms;
    for (Extent rest : parents) {
        for (size_t count = 0; count < most && atoms.size() < most; ++count) {
            const auto head = headOf(file, rest);
            const uint64_t headSize = AV_RB32(head.data()) == 1 ? 16 : 8;
            const uint64_t size = headSize == 16 ? AV_RB64(&head[8]) : AV_RB32(head.data());
            if (size < headSize || size > rest.end - rest.start) break;
            if (type.empty() || std::equal(type.begin(), type.end(), &head[4]))
                atoms.push_back({rest.start + headSize, rest.start + size});
            rest = rest.after(size);
        }
    }
    return atoms;
}

/// A clean aperture starts with its width and height, as fractions.
void noteEntry(const File& file, Extent entry, Journal& journal) {
    const auto size = headOf(file, entry.after(24));
    const std::vector<Extent> extensions{entry.after(78)};
    for (const Extent clap : atomsIn(file, extensions, "clap")) {
        const auto fractions = headOf(file, clap);
        const auto sideAt = [&](size_t offset) {
            return AV_RB32(&fractions[offset]) / std::max(AV_RB32(&fractions[offset + 4]), 1U);
        };
        if (sideAt(0) == AV_RB16(size.data()) && sideAt(8) == AV_RB16(&size[2])) continue;
        journal.note(
            fmt::format("the input's clean aperture of {}x{} is not carried over; the whole picture is",
                        sideAt(0), sideAt(8)));
    }
    if (!atomsIn(file, extensions, "gama").empty()) journal.note("the input's gama atom is not carried over");
    if (!atomsIn(file, extensions, "almo").empty())
        journal.note("the input's alpha mode is not carried over");
}

}  // namespace

void noteLostAtoms(const File& file, Journal& journal) {
    std::vector<Extent> atoms{{0, file.size().value_or(0)}};
    if (atoms[0].end == 0) return;
    for (const char* type : {"moov", "trak", "mdia", "minf"}) atoms = atomsIn(file, atoms, type);
    std::erase_if(atoms, [&](Extent media) { return atomsIn(file, {media}, "vmhd").empty(); });
    for (const Extent table : atomsIn(file, atomsIn(file, atoms, "stbl"), "stsd")) {
        for (const Extent entry : atomsIn(file, {table.after(8)}, "")) noteEntry(file, entry, journal);
    }
}

}  // namespace vulcine::media
