#pragma once

// Finds the packets and attachments of a Matroska file without reading them.

#include "archive/matroska.hpp"

namespace vulcine::archive {

struct Block {
    Extent packet;
    double seconds = 0;
};

struct Attachment {
    std::string name;
    Extent data;
};

struct SegmentContents {
    std::map<uint32_t, matroska::Track> tracks;
    std::map<uint32_t, std::vector<Block>> blocks;  ///< By track.
    std::vector<Attachment> attachments;
    uint64_t end = 0;
    std::vector<std::string> damage;  ///< Reading goes on at the next cluster.
};

/// No value for a file that does not start as Matroska.
std::optional<SegmentContents> readSegment(ebml::Reader& reader);

/// Checks the CRC-32 of each child of the segment that has one, and tells the damage found.
/// Clusters are left out unless they are asked for.
std::vector<std::string> checkSegmentCrcs(ebml::Reader& reader, bool clusters);

}  // namespace vulcine::archive
