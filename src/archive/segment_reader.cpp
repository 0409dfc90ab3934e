#include "archive/segment_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::archive {
namespace {

using namespace matroska;

std::optional<ebml::Element> findSegment(ebml::Reader& reader) {
    try {
        const ebml::Element header = reader.element(0, reader.size());
        const ebml::Element segment = reader.peek(header.end());
        if (header.id == ebml::header && segment.id == Segment) return segment;
        return std::nullopt;
    } catch (const DataError&) {
        return std::nullopt;
    }
}

/// Visits each child, which may be cut short. After a DataError it goes on at the next cluster.
template <class Visitor>
std::vector<std::string> walk(ebml::Reader& reader, const ebml::Element& segment, const Visitor& visit) {
    constexpr std::array<uint32_t, 9> known{SeekHead, Info,    Tracks,      Tags,        Chapters,
                                            Cues,     Cluster, Attachments, ebml::filler};
    const Data clusterId = ebml::Writer().bigEndian(Cluster, 4).bytes();
    const uint64_t end = std::min(segment.end(), reader.size());
    std::vector<std::string> damage;
    for (uint64_t offset = segment.body.offset; offset < end;) {
        try {
            const ebml::Element child = reader.peek(offset);
            if (std::ranges::count(known, child.id) == 0) throw DataError("an element is unknown");
            visit(child);
            offset = reader.element(offset, end).end();
        } catch (const DataError& error) {
            damage.push_back(
                fmt::format("the Matroska structure is damaged from byte {}: {}", offset, error.what()));
            offset = reader.find(clusterId, offset + 1, end).value_or(end);
        }
    }
    if (segment.end() > reader.size()) damage.emplace_back("the file is cut short");
    return damage;
}

void readCluster(ebml::Reader& reader, const ebml::Element& cluster, double tick, SegmentContents& contents) {
    constexpr uint64_t timeAndFlags = 3;
    double start = 0;
    for (uint64_t offset = cluster.body.offset; offset < cluster.end();) {
        const ebml::Element child = reader.element(offset, cluster.end());
        offset = child.id == BlockGroup ? child.body.offset : child.end();
        if (child.id == Cluster) throw DataError("a cluster runs into the next");
        if (child.id == Timestamp) start = static_cast<double>(reader.number(child));
        if (child.id != SimpleBlock && child.id != GroupedBlock) continue;
        const Data head = reader.bytes({child.body.offset, std::min<uint64_t>(child.body.size, 8)});
        const ebml::Variable track = ebml::readVariable(head);
        const uint64_t headSize = track.size + timeAndFlags;
        if (head.size() < headSize) throw DataError("a block is cut short");
        if (child.body.size == headSize) continue;
        const double time = start + static_cast<int16_t>(AV_RB16(&head[track.size]));
        contents.blocks[track.value].push_back(
            {{child.body.offset + headSize, child.body.size - headSize}, time * tick});
    }
}

Attachment readAttachment(ebml::Reader& reader, const ebml::Element& file) {
    Attachment attachment;
    for (const ebml::Element& field : reader.children(file)) {
        if (field.id == FileName) attachment.name = reader.text(field);
        if (field.id == FileData) attachment.data = field.body;
    }
    return attachment;
}

}  // namespace

std::optional<SegmentContents> readSegment(ebml::Reader& reader) {
    const auto segment = findSegment(reader);
    if (!segment) return std::nullopt;
    SegmentContents contents{.end = segment->end()};
    double tick = 1e-3;
    contents.damage = walk(reader, *segment, [&](const ebml::Element& parent) {
        if (parent.id == Cluster) readCluster(reader, parent, tick, contents);
        if (parent.id != Info && parent.id != Tracks && parent.id != Attachments) return;
        for (const ebml::Element& child : reader.children(parent)) {
            if (child.id == TimestampScale) tick = 1e-9 * static_cast<double>(reader.number(child));
            if (child.id == AttachedFile) contents.attachments.push_back(readAttachment(reader, child));
            if (child.id == TrackEntry) {
                const Track track = readTrack(reader, child);
                contents.tracks.emplace(track.number, track);
            }
        }
    });
    return contents;
}

std::vector<std::string> checkSegmentCrcs(ebml::Reader& reader, bool clusters) {
    const auto segment = findSegment(reader);
    std::vector<std::string> damage;
    if (!segment) return damage;
    walk(reader, *segment, [&](const ebml::Element& parent) {
        if (parent.id == ebml::filler || parent.body.size == 0 || (parent.id == Cluster && !clusters)) return;
        const ebml::Element first = reader.element(parent.body.offset, parent.end());
        if (first.id != ebml::crc32 || first.body.size != 4) return;
        uint32_t crc = 0;
        reader.stream({first.end(), parent.end() - first.end()},
                      [&](View bytes) { crc = crc32Of(bytes, crc); });
        const Data stored = reader.bytes(first.body);
        if (crc != AV_RL32(stored.data())) {
            damage.push_back(fmt::format("the Matroska element at byte {} has a CRC mismatch", parent.start));
        }
    });
    return damage;
}

}  // namespace vulcine::archive
