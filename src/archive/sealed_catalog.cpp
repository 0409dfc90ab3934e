// The catalog of an archive that Vulcine wrote. Each record can be found and checked on its own.

#include <algorithm>

#include <fmt/core.h>

#include "archive/catalog.hpp"
#include "archive/record.hpp"

namespace vulcine::archive {
namespace {

/// Both markers lie this near to their ends of the file.
constexpr uint64_t markerReach = 256;
constexpr uint64_t smallestRecord = 32;

/// Where the Void element that holds a spare record starts.
uint64_t startOfVoid(const ebml::Element& spare) {
    return spare.start - 1 - ebml::Writer().variable(spare.whole().size).size();
}

class SealedCatalog : public Catalog {
public:
    SealedCatalog(const media::File& file, media::Journal& journal) : Catalog(file, journal) {}

    /// Whether the file is one of Vulcine's archives.
    bool open(bool search) {
        scan(0, std::min(markerReach, reader.size()));
        const bool opens = formatVersion.has_value();
        findClosing();
        if (!formatVersion && !search && !hasOwnTrailer()) return false;

        const bool whole = closing_ && scan(closing_->recordsOffset, reader.size());
        // The spare records lie among the packets.
        if (!whole || std::ranges::count(offsets_, 0) > 0) scan(0, reader.size());
        if (!id_) return false;
        if (!opens) report("the start of the archive is damaged");
        if (!whole)
            report(closing_ ? "the reversibility data is damaged"
                            : "the archive is cut short, or its end is damaged");
        if (const auto lost = std::ranges::count(offsets_, 0); lost > 0) {
            report(fmt::format("{} of its {} entries are lost, with their names", lost, offsets_.size()));
        }
        formatVersion = formatVersion.value_or(record::formatVersion);
        return true;
    }

    uint64_t size() const override { return offsets_.size(); }

    void checkContainer() override {
        if (!closing_) return;
        try {
            if (record::containerCrc(reader, closing_->recordsOffset) != closing_->crc)
                throw DataError("CRC mismatch");
        } catch (const DataError& error) {
            report(std::string("the Matroska structure is damaged: ") + error.what());
        }
    }

private:
    struct Closing {
        uint64_t recordsOffset;
        uint64_t crc;
    };

    std::optional<Entry> storedEntry(uint64_t number) override {
        if (offsets_.at(number) == 0) return std::nullopt;
        Entry entry = record::readEntry(reader, reader.element(offsets_[number], reader.size()));
        const bool isFile = entry.kind != Kind::Folder && entry.kind != Kind::Link;
        if (isFile && (!entry.md5 || !entry.size)) throw DataError("its record has no hash or size");
        for (Extent& packet : entry.packets) packet = moved(packet, entry.track);
        return entry;
    }

    /// The next sealed record of this archive that starts before `limit`.
    std::optional<ebml::Element> nextRecord(uint64_t offset, uint64_t limit) {
        // Every record's ID starts so, and is followed by an eight-byte size.
        constexpr std::array<uint8_t, 2> start{0x20, 0x72};
        constexpr uint64_t headSize = 11;
        while (const auto found = reader.find(start, offset, limit)) {
            offset = *found + 1;
            if (*found + smallestRecord > reader.size() || reader.bytes({*found + 3, 1})[0] != 1) continue;
            const ebml::Element element = reader.peek(*found);
            if (element.id == record::Root || element.head().size != headSize) continue;
            const auto id = record::checkSeal(reader, element);
            if (id && *id == id_.value_or(*id)) {
                id_ = id;
                return element;
            }
        }
        return std::nullopt;
    }

    /// Takes the records that start in a range. Returns whether they fill it.
    bool scan(uint64_t offset, uint64_t limit) {
        bool filled = true;
        ebml::Element previous;
        while (const auto found = nextRecord(offset, limit)) {
            filled = filled && found->start == offset;
            take(*found);
            if (found->id == record::Block && found->start != offset) findShift(*found, previous);
            offset = found->end();
            previous = *found;
        }
        return filled && offset == limit;
    }

    bool followsBlockHead(Extent packet, uint32_t track) {
        const Data head = matroska::writeBlockHead(track, packet.size).bytes();
        return packet.offset >= head.size() && packet.offset <= reader.size() &&
               reader.bytes({packet.offset - head.size(), head.size()}) == head;
    }

    /// A copy that dropped or added bytes has moved all after them. A frame's spare shows how far, since it
    /// comes right after the packet, or after the packet and the spare of its track.
    void findShift(const ebml::Element& spare, const ebml::Element& previous) {
        const Entry entry = record::readEntry(reader, spare);
        if (entry.packets.empty()) return;
        const bool startsTrack = previous.id == record::Track && previous.end() == startOfVoid(spare);
        const Extent recorded = entry.packets.front();
        const Extent found{startOfVoid(startsTrack ? previous : spare) - recorded.size, recorded.size};
        const uint64_t shift = found.offset - recorded.offset;
        if (shift != shifts_.rbegin()->second && followsBlockHead(found, entry.track))
            shifts_[recorded.offset] = shift;
    }

    /// A packet has moved like the frame before it, or like that after it.
    Extent moved(Extent packet, uint32_t track) {
        const auto next = shifts_.upper_bound(packet.offset);
        if (next != shifts_.end()) {
            const Extent likeNext{packet.offset + next->second, packet.size};
            packet.offset += std::prev(next)->second;
            return !followsBlockHead(packet, track) && followsBlockHead(likeNext, track) ? likeNext : packet;
        }
        return {packet.offset + shifts_.rbegin()->second, packet.size};
    }

    /// RAWcooked puts its header after the segment, where Vulcine puts the root.
    bool hasOwnTrailer() {
        try {
            const ebml::Element segment = reader.peek(reader.peek(0).end());
            return segment.id == matroska::Segment && reader.peek(segment.end()).id == record::Root;
        } catch (const DataError&) {
            return false;
        }
    }

    void findClosing() {
        uint64_t offset = reader.size() - std::min(markerReach, reader.size());
        while (const auto found = nextRecord(offset, reader.size())) {
            offset = found->end();
            if (found->id != record::Marker || found->end() != reader.size()) continue;
            take(*found);
            const auto records = numberIn(*found, record::RecordsOffset);
            const auto crc = numberIn(*found, record::ContainerCrc);
            if (records && crc) closing_ = {*records, *crc};
        }
    }

    std::optional<uint64_t> numberIn(const ebml::Element& parent, uint32_t id) {
        const auto found = record::field(reader, parent, id);
        return found ? std::optional(reader.number(*found)) : std::nullopt;
    }

    void take(const ebml::Element& element) {
        for (const ebml::Element& field : reader.children(element)) {
            if (field.id == record::FormatVersion) takeVersion(reader.number(field));
            if (field.id == record::EntryCount) expect(reader.number(field));
            if (field.id == record::LibraryVersion) program = "Vulcine " + reader.text(field);
            if (field.id == matroska::TrackEntry) {
                const matroska::Track track = matroska::readTrack(reader, field);
                tracks.emplace(track.number, track);
            }
            if (field.id == record::EntryNumber) {
                const uint64_t number = std::min(reader.number(field), mostEntries);
                expect(number + 1);
                // A later copy is in the reversibility data, and so has all its parts.
                offsets_[number] = std::max(offsets_[number], element.start);
            }
        }
    }

    void takeVersion(uint64_t version) {
        if (version > record::formatVersion) {
            throw DataError(fmt::format("it is of archive format {}, and this release reads up to {}",
                                        version, record::formatVersion));
        }
        formatVersion = version;
    }

    void expect(uint64_t count) {
        if (count > mostEntries) throw DataError("it claims too many entries");
        if (count > offsets_.size()) offsets_.resize(count);
    }

    static constexpr uint64_t mostEntries = 1 << 26;

    std::optional<uint64_t> id_;
    std::optional<Closing> closing_;
    std::vector<uint64_t> offsets_;  ///< Of each entry's record. 0 if it has not been found.
    /// What to add, modulo 2^64, to the recorded offsets of packets from each key on.
    std::map<uint64_t, uint64_t> shifts_{{0, 0}};
};

}  // namespace

std::unique_ptr<Catalog> openSealedCatalog(const media::File& file, media::Journal& journal, bool search) {
    auto catalog = std::make_unique<SealedCatalog>(file, journal);
    return catalog->open(search) ? std::move(catalog) : nullptr;
}

}  // namespace vulcine::archive
