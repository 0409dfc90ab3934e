#pragma once

// The records of reversibility data: RAWcooked's elements, and those that Vulcine adds and RAWcooked skips.
// docs/archive.md describes them. A change here must leave every earlier archive readable.

#include "archive/ebml.hpp"
#include "archive/entry.hpp"
#include "archive/matroska.hpp"

namespace vulcine::archive::record {

constexpr uint64_t formatVersion = 1;

enum Id : uint32_t {
    Root = 0x207263,
    Segment = 0x207273,
    Track = 0x207274,
    Block = 0x207262,
    Attachment = 0x207261,
    BeforeData = 0x81,
    AfterData = 0x82,
    MaskBeforeData = 0x83,
    MaskAfterData = 0x84,
    InData = 0x85,
    MaskInData = 0x86,
    FileName = 0x90,
    MaskFileName = 0x91,
    FileHash = 0xa0,
    FileSize = 0xb0,
    LibraryName = 0xf0,
    LibraryVersion = 0xf1,

    // Vulcine's
    Marker = 0x207276,
    Node = 0x20726e,
    Seal = 0x5601,
    FormatVersion = 0x5602,
    EntryCount = 0x5603,
    RecordsOffset = 0x5604,
    ContainerCrc = 0x5605,
    EntryNumber = 0x5610,
    TrackNumber = 0x5611,
    FrameIndex = 0x5612,
    Packets = 0x5613,
    Layout = 0x5614,
    LinkTarget = 0x5615,
};

/// A Seal element ends each of Vulcine's records: the archive's ID and a CRC-32.
constexpr uint64_t sealSize = 15;

/// A whole record.
Data seal(Id id, const ebml::Writer& fields, uint64_t archiveId);

/// The same for a record with InData, which the CRC leaves to the file's MD5. Of the `innerSize` bytes
/// that belong between the two runs returned, none need be at hand.
Data headAround(Id id, const ebml::Writer& first, uint64_t innerSize, uint64_t lastSize);
Data tailAround(View head, const ebml::Writer& last, uint64_t archiveId);

/// The ID of the archive that a record belongs to. No value unless it is sealed and undamaged.
std::optional<uint64_t> checkSeal(ebml::Reader& reader, const ebml::Element& record);

/// An entry's name, which RAWcooked needs first.
ebml::Writer nameField(const std::string& name);
/// All its other fields except its parts.
ebml::Writer otherFields(const Entry& entry, uint64_t number);

/// What a track's record gives the records of its frames to add to their own bytes.
using Masks = std::map<uint32_t, std::shared_ptr<const Data>>;
Masks readMasks(ebml::Reader& reader, const ebml::Element& track);

/// Reads a Block, Attachment or Node, or the Track of a sound file. The name is as it was stored.
Entry readEntry(ebml::Reader& reader, const ebml::Element& record, const Masks& masks = {});

/// The first child with this ID.
std::optional<ebml::Element> field(ebml::Reader& reader, const ebml::Element& record, uint32_t id);

/// The CRC-32 of all that precedes `end` in an archive, except the data of its packets.
uint32_t containerCrc(ebml::Reader& reader, uint64_t end);

}  // namespace vulcine::archive::record
