#include "archive/writer.hpp"

#include <stdexcept>

namespace vulcine::archive {
namespace {

/// The spare copy of a record, beside its packet, leaves out any part that is larger.
constexpr uint64_t largestSparePart = 64 << 10;

record::Id idOf(Kind kind) {
    return kind == Kind::Frame ? record::Block : kind == Kind::Sound ? record::Track : record::Node;
}

}  // namespace

Writer::Writer(const media::File& file, const media::File& spool, Outline outline, media::Journal& journal)
    : file_(file),
      spoolFile_(spool),
      outline_(std::move(outline)),
      output_(file, journal),
      spool_(spool, journal),
      segment_(file, output_, outline_.tracks, marker()) {
    const auto library =
        ebml::Writer().text(record::LibraryName, "Vulcine").text(record::LibraryVersion, VULCINE_VERSION);
    spool_.copy(record::seal(record::Segment, library, outline_.id));
}

void Writer::add(const Entry& entry, const Parts& parts) {
    if (entry.kind == Kind::Frame && entry.track != track_) startTrack(entry);
    spool_.copy(recordOf(entry, parts, UINT64_MAX));
    segment_.addAside(recordOf(entry, parts, largestSparePart));
    ++added_;
}

void Writer::endSegment() {
    segment_.finish();
    trailerOffset_ = output_.size();
    output_.copy(trailerStart(0));
    spool_.drain();
    streamExtent(spoolFile_, {0, spool_.size()}, [&](View bytes) { output_.copy(bytes); });
}

void Writer::addVerbatim(Entry entry, const media::File& source) {
    const uint64_t size = entry.size.value_or(0);
    entry.md5.emplace();
    const Data head =
        record::headAround(record::Attachment, record::nameField(outline_.folder + '/' + entry.name),
                           size + 1, record::otherFields(entry, added_).size());
    output_.copy(head);
    output_.copy(storePiece({}));
    Hasher hasher;
    streamExtent(source, {0, size}, [&](View bytes) {
        hasher.add(bytes);
        output_.copy(bytes);
    });
    entry.md5 = hasher.finish();
    output_.copy(record::tailAround(head, record::otherFields(entry, added_++), outline_.id));
}

uint64_t Writer::finish() {
    if (added_ != outline_.entryCount) throw std::logic_error("the archive lacks some of its entries");
    const uint64_t recordsOffset = trailerOffset_ + trailerStart(0).size();
    const auto closing = [&](uint32_t crc) {
        return marker(ebml::Writer()
                          .wideNumber(record::RecordsOffset, recordsOffset)
                          .wideNumber(record::ContainerCrc, crc));
    };
    const uint64_t closingOffset = output_.size();
    output_.copy(Data(closing(0).size()));
    output_.drain();
    file_.write(trailerStart(output_.size() - recordsOffset), trailerOffset_);
    ebml::Reader reader(file_);
    file_.write(closing(record::containerCrc(reader, recordsOffset)), closingOffset);
    return output_.size();
}

Data Writer::recordOf(const Entry& entry, const Parts& parts, uint64_t largestPart) const {
    const auto isKept = [&](const Data& part) { return !part.empty() && part.size() <= largestPart; };
    ebml::Writer first = record::nameField(outline_.folder + '/' + entry.name);
    if (isKept(parts.before)) first.binary(record::BeforeData, parts.before);
    if (isKept(parts.after)) first.binary(record::AfterData, parts.after);
    ebml::Writer last = record::otherFields(entry, added_);
    if (entry.kind == Kind::Sound)
        last.raw(matroska::writeTrack(outline_.tracks.at(entry.track - 1)).bytes());
    if (!isKept(parts.inner)) return record::seal(idOf(entry.kind), first.raw(last.bytes()), outline_.id);
    const Data head = record::headAround(idOf(entry.kind), first, parts.inner.size(), last.size());
    return ebml::Writer().raw(head).raw(parts.inner).raw(record::tailAround(head, last, outline_.id)).bytes();
}

Data Writer::marker(const ebml::Writer& more) const {
    ebml::Writer fields;
    fields.number(record::FormatVersion, record::formatVersion)
        .number(record::EntryCount, outline_.entryCount);
    return record::seal(record::Marker, fields.raw(more.bytes()), outline_.id);
}

/// What precedes `size` bytes of records.
Data Writer::trailerStart(uint64_t size) const {
    // Past the segment's end FFmpeg searches for Matroska elements, and would find them in a stored .mkv.
    // This is the first that it meets, and takes it to the end of the file.
    const auto skip = ebml::Writer().wideHead(ebml::filler, size);
    const auto decoy = ebml::Writer().wideHead(matroska::Tags, skip.size() + size).raw(skip.bytes());
    // RAWcooked puts its header before the root and does not mind it within. Only there does MediaConch
    // still take the file for Matroska.
    const auto start = ebml::headerOf("rawcooked", 2, 2).master(ebml::filler, decoy);
    return ebml::Writer().wideHead(record::Root, start.size() + size).raw(start.bytes()).bytes();
}

void Writer::startTrack(const Entry& first) {
    track_ = first.track;
    // RAWcooked needs a mask here. No frame uses it, so that each record can be read on its own.
    ebml::Writer fields;
    fields.binary(record::MaskFileName, storePiece(viewOf(outline_.folder + '/' + first.name)));
    fields.raw(matroska::writeTrack(outline_.tracks.at(track_ - 1)).bytes());
    const Data track = record::seal(record::Track, fields, outline_.id);
    spool_.copy(track);
    segment_.addAside(track);
}

}  // namespace vulcine::archive
