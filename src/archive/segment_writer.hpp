#pragma once

#include "archive/matroska.hpp"
#include "media/journal.hpp"
#include "media/task_window.hpp"

namespace vulcine::archive {

/// Adds to the end of a file on a thread of its own. Small pieces are gathered, and large ones not copied.
class Appender {
public:
    Appender(const media::File& file, media::Journal& journal) : file_(file), journal_(journal) {}

    /// With what is yet to be written.
    uint64_t size() const { return size_; }

    void copy(View bytes);
    void share(const Bytes& bytes);
    /// Waits until all has been written.
    void drain();

private:
    void post(const Bytes& bytes);
    void postGathered();

    const media::File& file_;
    media::Journal& journal_;
    Data gathered_;
    uint64_t size_ = 0;
    media::TaskWindow<void> writes_{1, 128 * media::mebibyte};
};

/// Writes a Matroska file with one block in each cluster.
///
/// libavformat's muxer would not do: the records need the place of each packet, and RAWcooked reads only
/// SimpleBlocks.
class SegmentWriter {
public:
    /// `aside` goes near the start, as `addAside` would put it.
    SegmentWriter(const media::File& file, Appender& output, const std::vector<matroska::Track>& tracks,
                  View aside);

    /// Times are in microseconds, and must not run backwards. Returns where the packet lies.
    Extent addPacket(uint32_t track, const Bytes& packet, int64_t time, int64_t duration);
    /// Adds bytes that players skip.
    void addAside(View bytes);
    void finish();

private:
    ebml::Writer front(uint64_t segmentSize, uint64_t cuesOffset) const;
    uint64_t ticksIn(int64_t time) const { return (time + tick_ / 2) / tick_; }

    const media::File& file_;
    Appender& output_;
    std::vector<matroska::Track> tracks_;
    Data aside_;
    int64_t tick_;
    uint64_t segmentStart_;
    int64_t end_ = 0;
    int64_t nextCue_ = 0;
    ebml::Writer cues_;
};

}  // namespace vulcine::archive
