#pragma once

// The part of Matroska (RFC 9559) that archives use.

#include <map>

#include "archive/ebml.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::archive::matroska {

enum Id : uint32_t {
    Segment = 0x18538067,
    SeekHead = 0x114d9b74,
    Info = 0x1549a966,
    TimestampScale = 0x2ad7b1,
    Tracks = 0x1654ae6b,
    TrackEntry = 0xae,
    Tags = 0x1254c367,
    Chapters = 0x1043a770,
    Cues = 0x1c53bb6b,
    Cluster = 0x1f43b675,
    Timestamp = 0xe7,
    SimpleBlock = 0xa3,
    BlockGroup = 0xa0,
    GroupedBlock = 0xa1,
    Attachments = 0x1941a469,
    AttachedFile = 0x61a7,
    FileName = 0x466e,
    FileData = 0x465c,
};

struct Track {
    uint32_t number = 0;
    std::string codec;  ///< Its Matroska ID.
    Data configuration;

    /// Reading gives only the size and the frame rate.
    VideoInfo video;

    // Only for writing.
    uint32_t sampleRate = 0;
    uint32_t channels = 0;
    uint32_t sampleBits = 0;
    bool isDefault = false;

    bool isVideo() const { return codec.starts_with("V_"); }
};

/// A whole TrackEntry element.
ebml::Writer writeTrack(const Track& track);
Track readTrack(ebml::Reader& reader, const ebml::Element& entry);

/// All of a SimpleBlock that precedes its packet: a key frame at the time of its cluster.
ebml::Writer writeBlockHead(uint32_t track, uint64_t packetSize);

/// The children of a Tags element for the tracks' tags and timecodes. Empty if there are none.
ebml::Writer writeTags(const std::vector<Track>& tracks);

}  // namespace vulcine::archive::matroska
