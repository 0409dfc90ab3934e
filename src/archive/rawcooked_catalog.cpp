// The catalog of an archive that RAWcooked wrote. Its records go with the tracks and packets by their order.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "archive/catalog.hpp"
#include "archive/record.hpp"
#include "archive/segment_reader.hpp"

namespace vulcine::archive {
namespace {

/// Early releases kept the separators of Windows.
std::string withSlashes(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return name;
}

class RawcookedCatalog : public Catalog {
public:
    RawcookedCatalog(const media::File& file, media::Journal& journal) : Catalog(file, journal) {}

    /// Whether the file has reversibility data.
    bool open() {
        auto segment = readSegment(reader);
        if (!segment) return false;
        segment_ = std::move(*segment);
        tracks = segment_.tracks;
        const auto records = findRecords();
        if (!records) return false;
        for (const std::string& cause : segment_.damage) report(cause);
        readRecords(*records);
        for (const auto& [number, track] : tracks) placeFrames(track);
        // Early releases have no records for attachments.
        for (const Attachment& attachment : segment_.attachments) {
            if (!recordedFiles_.contains(withSlashes(attachment.name)))
                places_.push_back({.attachment = &attachment});
        }
        namesHaveFolder = allInOneFolder();
        return true;
    }

    uint64_t size() const override { return places_.size(); }

    void checkContainer() override {
        // PCM has no other check.
        const bool clusters = !hashed_ && std::ranges::any_of(tracks, [](const auto& track) {
            return track.second.codec.starts_with("A_PCM");
        });
        for (const std::string& cause : checkSegmentCrcs(reader, clusters)) report(cause);
    }

private:
    struct Place {
        uint64_t offset = 0;  ///< Of its record, unless it is an attachment with none.
        uint32_t track = 0;
        uint32_t frame = 0;
        const Attachment* attachment = nullptr;
    };

    bool startsRecords(uint64_t offset) {
        const Data type = ebml::Writer().text(0x4282, "rawcooked").bytes();
        constexpr uint64_t reach = 32;
        return offset < reader.size() && reader.find(type, offset, offset + reach);
    }

    /// A second sign, lest damage to the first make an archive pass for a plain video.
    bool hasRoot(uint64_t offset) {
        constexpr uint64_t reach = 64;
        return reader.find(ebml::Writer().bigEndian(record::Root, 3).bytes(), offset, offset + reach)
            .has_value();
    }

    /// In an attachment, or in RAWcooked's version 2 after the segment.
    std::optional<Extent> findRecords() {
        auto& attachments = segment_.attachments;
        const auto found = std::ranges::find_if(attachments, [&](const Attachment& attachment) {
            return attachment.name == "RAWcooked reversibility data" || startsRecords(attachment.data.offset);
        });
        if (found != attachments.end()) {
            const Extent records = found->data;
            attachments.erase(found);
            return records;
        }
        if (!startsRecords(segment_.end)) {
            if (!hasRoot(segment_.end)) return std::nullopt;
            report("the header of the reversibility data is damaged");
        }
        return Extent{segment_.end, reader.size() - segment_.end};
    }

    void readRecords(Extent records) {
        try {
            for (uint64_t offset = records.offset; offset < records.end();) {
                const ebml::Element element = reader.peek(offset);
                if (element.end() > records.end()) report("the reversibility data is cut short");
                if (element.id != record::Root) take(reader.element(offset, records.end()));
                offset = element.id == record::Root ? element.body.offset : element.end();
            }
        } catch (const UnsupportedData&) {
            throw;
        } catch (const DataError& error) {
            report(std::string("the reversibility data is damaged: ") + error.what());
        }
        if (masks_.size() != tracks.size()) report("the reversibility data does not match the tracks");
    }

    void take(const ebml::Element& element) {
        if (element.id == ebml::header || element.id == ebml::filler) return;
        hashed_ = hashed_ || record::field(reader, element, record::FileHash);
        if (element.id == record::Segment) return takeSegment(element);
        if (element.id == record::Track) {
            masks_.push_back(record::readMasks(reader, element));
            frameCounts_.push_back(0);
            if (record::field(reader, element, record::FileName))
                places_.push_back({element.start, lastTrack()});
        } else if (element.id == record::Block && !masks_.empty()) {
            places_.push_back({element.start, lastTrack(), frameCounts_.back()++});
        } else if (element.id == record::Attachment) {
            const std::string name = withSlashes(record::readEntry(reader, element).name);
            const auto found =
                std::ranges::find(segment_.attachments, name, [](auto& a) { return withSlashes(a.name); });
            places_.push_back({.offset = element.start,
                               .attachment = found != segment_.attachments.end() ? &*found : nullptr});
            recordedFiles_.insert(name);
        } else {
            throw DataError(fmt::format("the record at byte {} is unknown", element.start));
        }
    }

    void takeSegment(const ebml::Element& element) {
        for (const ebml::Element& field : reader.children(element)) {
            if (field.id == record::LibraryName) program = reader.text(field);
            if (field.id == record::LibraryVersion) program += ' ' + reader.text(field);
            if (field.id == record::InData)
                throw UnsupportedData("it holds an AVI file, which only RAWcooked restores");
        }
    }

    uint32_t lastTrack() const { return masks_.size(); }

    /// If packets were lost, the order no longer tells which frame each is, and their times must.
    void placeFrames(const matroska::Track& track) {
        std::vector<Block>& blocks = segment_.blocks[track.number];
        if (!track.isVideo() || track.number - 1 >= frameCounts_.size()) return;
        const uint32_t count = frameCounts_[track.number - 1];
        if (blocks.size() == count) return;
        report(fmt::format("track {} has {} frames and records for {}", track.number, blocks.size(), count));
        std::vector<Block> placed(count);
        for (const Block& block : blocks) {
            const double index = std::round(block.seconds * track.video.frameRate.value());
            if (!track.video.frameRate.known() || index < 0 || index >= count) continue;
            if (Block& place = placed[static_cast<size_t>(index)]; place.packet.size == 0) place = block;
        }
        blocks = std::move(placed);
    }

    bool allInOneFolder() {
        namesHaveFolder = false;
        std::set<std::string> folders;
        for (uint64_t number = 0; number < size() && folders.size() < 2; ++number) {
            const auto found = entry(number);
            if (found && found->name.find('/') == std::string::npos) return false;
            if (found) folders.insert(found->name.substr(0, found->name.find('/')));
        }
        return folders.size() == 1;
    }

    std::optional<Entry> storedEntry(uint64_t number) override {
        const Place& place = places_.at(number);
        Entry entry;
        if (place.offset != 0) {
            const ebml::Element element = reader.element(place.offset, reader.size());
            entry = record::readEntry(
                reader, element, element.id == record::Block ? masks_[place.track - 1] : record::Masks{});
        }
        if (place.attachment != nullptr) {
            entry.name = place.attachment->name;
            entry.inner = {place.attachment->data, false};
        }
        entry.name = withSlashes(entry.name);
        entry.track = place.track;
        const std::vector<Block>& blocks = segment_.blocks[place.track];
        if (entry.kind == Kind::Frame) {
            entry.frame = place.frame;
            if (place.frame < blocks.size()) entry.packets = {blocks[place.frame].packet};
        } else if (entry.kind == Kind::Sound) {
            for (const Block& block : blocks) entry.packets.push_back(block.packet);
        }
        return entry;
    }

    SegmentContents segment_;
    std::vector<record::Masks> masks_;
    std::vector<uint32_t> frameCounts_;
    std::vector<Place> places_;
    std::set<std::string> recordedFiles_;
    bool hashed_ = false;
};

}  // namespace

std::unique_ptr<Catalog> openRawcookedCatalog(const media::File& file, media::Journal& journal) {
    auto catalog = std::make_unique<RawcookedCatalog>(file, journal);
    return catalog->open() ? std::move(catalog) : nullptr;
}

}  // namespace vulcine::archive
