#pragma once

#include "archive/rebuild.hpp"
#include "archive/resources.hpp"
#include "vulcine/decoder.hpp"

namespace vulcine::archive {

/// Rebuilds the frames of one track, in stages that all run at once:
///
///     read -> decode -> pack and download -> hash and write
class SequenceRebuilder {
public:
    SequenceRebuilder(const RebuildContext& context, const matroska::Track& track);

    /// Takes every frame in order, wanted or not.
    void add(Entry frame);
    /// Returns the track's description, if a frame was decoded.
    std::optional<VideoInfo> finish();

private:
    struct Job {
        Entry entry;
        Bytes packet;
        std::vector<Damage> damage;
        bool decodable = true;
        uint64_t partBytes = 0;  ///< What the next two will take.
        Data before;
        Data after;
        Bytes picture;  ///< Empty if there is none to be had.
    };

    Job read(Entry entry) const;
    void decode(Job job);
    void pack(std::optional<Frame> frame);
    void fetch(Job& job, const Frame& frame) const;
    void deliver(Job job);
    void assemble(const Job& job, const Sink& sink) const;

    const RebuildContext& context_;
    VideoInfo video_;
    bool keyFramesOnly_ = false;
    std::optional<Decoder> decoder_;
    std::deque<Job> decoding_;
    media::TaskWindow<Job> reading_{deviceThreads, 192 * media::mebibyte};
    media::TaskWindow<Job> packing_;
    media::TaskWindow<Outcome> delivering_{hashingThreads(), hashingBytes};
};

}  // namespace vulcine::archive
