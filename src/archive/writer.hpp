#pragma once

#include "archive/record.hpp"
#include "archive/segment_writer.hpp"

namespace vulcine::archive {

/// What must be known of an archive before its first byte is written.
struct Outline {
    uint64_t id = 0;  ///< Tells its records from those of an archive that is stored within it.
    std::string folder;
    uint64_t entryCount = 0;
    std::vector<matroska::Track> tracks;  ///< Numbered from 1, video first.
};

/// Writes an archive: the Matroska segment, and then the records, which wait in `spool` until it ends.
///
/// Add the entries in the order of their tracks, and end the segment before adding verbatim files.
class Writer {
public:
    /// Both files must be empty and readable.
    Writer(const media::File& file, const media::File& spool, Outline outline, media::Journal& journal);

    Extent addPacket(uint32_t track, const Bytes& packet, int64_t time, int64_t duration) {
        return segment_.addPacket(track, packet, time, duration);
    }

    /// A frame or sound whose packets have been added, a folder or a link.
    void add(const Entry& entry, const Parts& parts = {});
    void endSegment();
    /// Reads the content, of `entry.size` bytes, from `source`, and hashes it.
    void addVerbatim(Entry entry, const media::File& source);

    /// Returns the archive's size.
    uint64_t finish();

private:
    Data recordOf(const Entry& entry, const Parts& parts, uint64_t largestPart) const;
    Data marker(const ebml::Writer& more = {}) const;
    Data trailerStart(uint64_t size) const;
    void startTrack(const Entry& first);

    const media::File& file_;
    const media::File& spoolFile_;
    Outline outline_;
    Appender output_;
    Appender spool_;
    SegmentWriter segment_;
    uint64_t added_ = 0;
    uint32_t track_ = 0;
    uint64_t trailerOffset_ = 0;
};

}  // namespace vulcine::archive
