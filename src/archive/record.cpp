#include "archive/record.hpp"

#include <algorithm>

namespace vulcine::archive::record {
namespace {

constexpr uint8_t md5Prefix = 0x80;
constexpr uint64_t longestName = 1 << 16;

/// Packets and Layout are runs of variable-size integers.
class Numbers {
public:
    explicit Numbers(Data bytes) : bytes_(std::move(bytes)) {}

    bool empty() const { return used_ == bytes_.size(); }
    uint64_t next() {
        const ebml::Variable number = ebml::readVariable(View(bytes_).subspan(used_));
        used_ += number.size;
        return number.value;
    }

private:
    Data bytes_;
    size_t used_ = 0;
};

ebml::Writer writeLayout(const Packing& layout) {
    const Storage& storage = layout.storage;
    ebml::Writer numbers;
    numbers.variable(layout.size).variable(storage.pitch).variable(storage.shift).variable(storage.swapBytes);
    numbers.variable(storage.filled)
        .variable(storage.highFirst)
        .variable(layout.bottomUp)
        .variable(layout.continuous);
    for (const Element& element : layout.elements) {
        numbers.variable(element.offset).variable(element.stride).variable(element.slots.size());
        for (const uint32_t slot : element.slots) numbers.variable(slot);
    }
    return numbers;
}

Packing readLayout(Numbers numbers) {
    constexpr size_t mostElements = 4;
    Packing layout;
    Storage& storage = layout.storage;
    layout.size = numbers.next();
    for (uint32_t* number : {&storage.pitch, &storage.shift, &storage.swapBytes}) *number = numbers.next();
    for (bool* flag : {&storage.filled, &storage.highFirst, &layout.bottomUp, &layout.continuous}) {
        *flag = numbers.next() != 0;
    }
    while (!numbers.empty() && layout.elements.size() < mostElements) {
        Element& element = layout.elements.emplace_back();
        element.offset = numbers.next();
        element.stride = numbers.next();
        for (uint64_t slots = numbers.next(); slots > 0; --slots) element.slots.push_back(numbers.next());
    }
    return layout;
}

std::vector<Extent> readPackets(Numbers numbers) {
    std::vector<Extent> packets;
    while (!numbers.empty()) {
        const uint64_t offset = numbers.next();
        const uint64_t size = numbers.next();
        packets.push_back({offset, size});
    }
    return packets;
}

std::optional<Md5> readHash(const Data& field) {
    // Early releases of RAWcooked wrote the prefix as 0.
    Md5 md5{};
    if (field.size() != md5.size() + 1 || (field[0] != md5Prefix && field[0] != 0)) return std::nullopt;
    std::copy(field.begin() + 1, field.end(), md5.begin());
    return md5;
}

Kind kindOf(uint32_t id) {
    return id == Block ? Kind::Frame : id == Track ? Kind::Sound : id == Node ? Kind::Folder : Kind::File;
}

}  // namespace

Data seal(Id id, const ebml::Writer& fields, uint64_t archiveId) {
    ebml::Writer record;
    record.wideHead(id, fields.size() + sealSize);
    return record.raw(tailAround(record.bytes(), fields, archiveId)).bytes();
}

Data headAround(Id id, const ebml::Writer& first, uint64_t innerSize, uint64_t lastSize) {
    const ebml::Writer fields = ebml::Writer(first).wideHead(InData, innerSize);
    return ebml::Writer()
        .wideHead(id, fields.size() + innerSize + lastSize + sealSize)
        .raw(fields.bytes())
        .bytes();
}

Data tailAround(View head, const ebml::Writer& last, uint64_t archiveId) {
    ebml::Writer tail = last;
    tail.bigEndian(Seal, 2).variable(12).bigEndian(archiveId, 8);
    return tail.bigEndian(crc32Of(tail.bytes(), crc32Of(head)), 4).bytes();
}

std::optional<uint64_t> checkSeal(ebml::Reader& reader, const ebml::Element& record) {
    if (record.body.size < sealSize || record.end() > reader.size()) return std::nullopt;
    const uint64_t end = record.end();
    const auto numberAt = [&](uint64_t offset, uint64_t size) {
        return reader.number({.body = {offset, size}});
    };
    if (numberAt(end - sealSize, 2) != Seal) return std::nullopt;
    try {
        const auto inner = field(reader, record, InData);
        const Extent skipped = inner ? inner->body : Extent{record.start, 0};
        if (skipped.end() > end - sealSize) return std::nullopt;
        uint32_t crc = 0;
        const auto add = [&](View bytes) { crc = crc32Of(bytes, crc); };
        reader.stream({record.start, skipped.offset - record.start}, add);
        reader.stream({skipped.end(), end - 4 - skipped.end()}, add);
        if (crc == numberAt(end - 4, 4)) return numberAt(end - 12, 8);
        return std::nullopt;
    } catch (const DataError&) {
        return std::nullopt;
    }
}

ebml::Writer nameField(const std::string& name) {
    return ebml::Writer().binary(FileName, storePiece(viewOf(name)));
}

ebml::Writer otherFields(const Entry& entry, uint64_t number) {
    ebml::Writer fields;
    if (entry.md5) fields.master(FileHash, ebml::Writer().bigEndian(md5Prefix, 1).raw(*entry.md5));
    if (entry.size) fields.number(FileSize, *entry.size);
    fields.number(EntryNumber, number);
    if (entry.track != 0) fields.number(TrackNumber, entry.track);
    if (entry.frame) fields.number(FrameIndex, *entry.frame);
    if (entry.layout) fields.master(Layout, writeLayout(*entry.layout));
    if (entry.kind == Kind::Link) fields.text(LinkTarget, entry.target);
    if (!entry.packets.empty()) {
        ebml::Writer numbers;
        for (const Extent& packet : entry.packets) numbers.variable(packet.offset).variable(packet.size);
        fields.master(Packets, numbers);
    }
    return fields;
}

Masks readMasks(ebml::Reader& reader, const ebml::Element& track) {
    Masks masks;
    for (const ebml::Element& child : reader.children(track)) {
        if (child.id == MaskBeforeData || child.id == MaskAfterData || child.id == MaskInData ||
            child.id == MaskFileName) {
            masks[child.id] = std::make_shared<const Data>(Piece{child.body}.load(reader.file()));
        }
    }
    return masks;
}

Entry readEntry(ebml::Reader& reader, const ebml::Element& record, const Masks& masks) {
    Entry entry{.kind = kindOf(record.id)};
    Piece name;
    for (const ebml::Element& child : reader.children(record)) {
        const Piece piece{child.body, true, masks.contains(child.id) ? masks.at(child.id) : nullptr};
        if (child.id == FileName || child.id == MaskFileName) name = piece;
        if (child.id == BeforeData || child.id == MaskBeforeData) entry.before = piece;
        if (child.id == AfterData || child.id == MaskAfterData) entry.after = piece;
        if (child.id == InData || child.id == MaskInData) entry.inner = piece;
        if (child.id == FileHash) entry.md5 = readHash(reader.bytes(child.body));
        if (child.id == FileSize) entry.size = reader.number(child);
        if (child.id == TrackNumber) entry.track = reader.number(child);
        if (child.id == FrameIndex) entry.frame = reader.number(child);
        if (child.id == Packets) entry.packets = readPackets(Numbers(reader.bytes(child.body)));
        if (child.id == Layout) entry.layout = readLayout(Numbers(reader.bytes(child.body)));
        if (child.id == LinkTarget && record.id == Node) {
            entry.kind = Kind::Link;
            entry.target = reader.text(child);
        }
    }
    entry.name = textOf(name.load(reader.file(), longestName));
    return entry;
}

std::optional<ebml::Element> field(ebml::Reader& reader, const ebml::Element& record, uint32_t id) {
    const std::vector<ebml::Element> fields = reader.children(record);
    const auto found = std::ranges::find(fields, id, &ebml::Element::id);
    return found != fields.end() ? std::optional(*found) : std::nullopt;
}

uint32_t containerCrc(ebml::Reader& reader, uint64_t end) {
    // The track, time and flags of a block.
    constexpr uint64_t longestBlockHeader = 7;
    uint32_t crc = 0;
    for (uint64_t offset = 0; offset < end;) {
        const ebml::Element element = reader.element(offset, reader.size());
        const bool entered =
            element.id == matroska::Segment || element.id == matroska::Cluster || element.id == Root;
        Extent covered = entered ? element.head() : element.whole();
        if (element.id == matroska::SimpleBlock) {
            covered.size = element.head().size + std::min(element.body.size, longestBlockHeader);
        }
        reader.stream(covered, [&](View bytes) { crc = crc32Of(bytes, crc); });
        offset = entered ? element.body.offset : element.end();
    }
    return crc;
}

}  // namespace vulcine::archive::record
