#include "archive/segment_writer.hpp"

#include <algorithm>

namespace vulcine::archive {
namespace {

using namespace matroska;

enum : uint32_t {
    Seek = 0x4dbb,
    SeekId = 0x53ab,
    SeekPosition = 0x53ac,
    Duration = 0x4489,
    MuxingApp = 0x4d80,
    WritingApp = 0x5741,
    CuePoint = 0xbb,
    CueTime = 0xb3,
    CueTrackPositions = 0xb7,
    CueTrack = 0xf7,
    CueClusterPosition = 0xf1,
};

constexpr int64_t cueInterval = 500'000;

ebml::Writer fileStart(uint64_t segmentSize) {
    return ebml::headerOf("matroska", 4, 2).wideHead(Segment, segmentSize);
}

/// The usual millisecond, unless frames come too fast for it.
int64_t tickFor(const std::vector<Track>& tracks) {
    return std::ranges::any_of(tracks, [](const Track& track) { return track.video.frameRate.value() > 500; })
               ? 1
               : 1000;
}

}  // namespace

void Appender::copy(View bytes) {
    gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
    size_ += bytes.size();
    if (gathered_.size() >= media::mebibyte) postGathered();
}

void Appender::share(const Bytes& bytes) {
    if (bytes.size() < media::mebibyte / 4) return copy(bytes);
    postGathered();
    size_ += bytes.size();
    post(bytes);
}

void Appender::drain() {
    postGathered();
    writes_.drain();
}

void Appender::post(const Bytes& bytes) {
    writes_.post(bytes.size(), [this, bytes, offset = size_ - bytes.size()] {
        const media::Journal::Timer timer(journal_, "write");
        file_.write(bytes, offset);
    });
}

void Appender::postGathered() {
    const auto owner = std::make_shared<Data>(std::exchange(gathered_, {}));
    if (!owner->empty()) post({*owner, owner});
}

SegmentWriter::SegmentWriter(const media::File& file, Appender& output, const std::vector<Track>& tracks,
                             View aside)
    : file_(file),
      output_(output),
      tracks_(tracks),
      aside_(aside.begin(), aside.end()),
      tick_(tickFor(tracks)),
      segmentStart_(fileStart(0).size()) {
    // Until the size is filled in, the file reads as cut short.
    output_.copy(front(uint64_t{1} << 55, 0).bytes());
}

Extent SegmentWriter::addPacket(uint32_t track, const Bytes& packet, int64_t time, int64_t duration) {
    if (tracks_.at(track - 1).isVideo() && time >= nextCue_) {
        const auto place =
            ebml::Writer().number(CueTrack, track).number(CueClusterPosition, output_.size() - segmentStart_);
        cues_.master(CuePoint,
                     ebml::Writer().number(CueTime, ticksIn(time)).master(CueTrackPositions, place));
        nextCue_ = time + cueInterval;
    }
    end_ = std::max(end_, time + duration);

    ebml::Writer fields;
    fields.number(Timestamp, ticksIn(time)).raw(writeBlockHead(track, packet.size()).bytes());
    output_.copy(ebml::Writer().wideHead(Cluster, fields.size() + packet.size()).raw(fields.bytes()).bytes());
    const Extent extent{output_.size(), packet.size()};
    output_.share(packet);
    return extent;
}

void SegmentWriter::addAside(View bytes) {
    output_.copy(ebml::Writer().binary(ebml::filler, bytes).bytes());
}

void SegmentWriter::finish() {
    const uint64_t cuesOffset = output_.size() - segmentStart_;
    output_.copy(ebml::Writer().master(Cues, cues_).bytes());
    output_.drain();
    file_.write(front(output_.size() - segmentStart_, cuesOffset).bytes(), 0);
}

/// All that precedes the first cluster. Its length does not depend on the numbers in it.
ebml::Writer SegmentWriter::front(uint64_t segmentSize, uint64_t cuesOffset) const {
    const std::string program = "Vulcine " VULCINE_VERSION;
    ebml::Writer rest;
    std::vector<std::pair<uint32_t, uint64_t>> places;
    const auto add = [&](uint32_t id, const ebml::Writer& children) {
        if (children.size() == 0) return;
        places.emplace_back(id, rest.size());
        rest.master(id, children);
    };
    rest.binary(ebml::filler, aside_);
    add(Info, ebml::Writer()
                  .number(TimestampScale, tick_ * 1000)
                  .real(Duration, static_cast<double>(std::max<uint64_t>(ticksIn(end_), 1)))
                  .text(MuxingApp, program)
                  .text(WritingApp, program));
    ebml::Writer entries;
    for (const Track& track : tracks_) entries.raw(writeTrack(track).bytes());
    add(Tracks, entries);
    add(Tags, writeTags(tracks_));

    const auto seekHead = [&](uint64_t ownSize) {
        ebml::Writer seeks;
        const auto seek = [&](uint32_t id, uint64_t offset) {
            seeks.master(Seek, ebml::Writer().number(SeekId, id).wideNumber(SeekPosition, offset));
        };
        for (const auto& [id, offset] : places) seek(id, ownSize + offset);
        seek(Cues, cuesOffset);
        return ebml::Writer().master(SeekHead, seeks);
    };
    return fileStart(segmentSize).raw(seekHead(seekHead(0).size()).bytes()).raw(rest.bytes());
}

}  // namespace vulcine::archive
