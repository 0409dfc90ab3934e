#pragma once

#include "archive/plan.hpp"
#include "archive/sound.hpp"

namespace vulcine::archive {

/// A sequence's track, and the FFV1 settings that give it.
struct VideoTrack {
    matroska::Track track;
    std::map<std::string, std::string> settings;
    int64_t start = 0;  ///< The time of frame 0, in microseconds.

    int64_t timeOf(int64_t frame) const;
};

/// The track that starts at `start`.
VideoTrack prepareTrack(const Device& device, const Sequence& sequence, uint32_t number, int64_t start,
                        media::Journal& journal);

struct StoreContext {
    const Device& device;
    const Listing& listing;
    Writer& writer;
    SoundStorer& sounds;
    media::Journal& journal;
    bool verify = true;
    std::function<void()> onFrame;
    uint64_t memory = 0;  ///< The device memory to plan for.
    /// If set, is shown each frame and its place in the sequence, in order, before it is encoded.
    std::function<void(const Frame&, int64_t)> onPicture;
};

/// Encodes the frames and adds them. Returns the odd ones, if the journal salvages.
/// Throws Error if a frame does not decode to its source bytes.
std::vector<Member> storeSequence(const StoreContext& context, const Sequence& sequence,
                                  const VideoTrack& track);

}  // namespace vulcine::archive
