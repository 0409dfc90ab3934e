#pragma once

#include <memory>

#include "media/journal.hpp"
#include "media/reel.hpp"
#include "media/target.hpp"

namespace vulcine::media {

struct SinkOptions {
    bool overwrite = false;
    /// The frames are part of a reel, so a folder may hold others of it.
    bool excerpt = false;
    std::shared_ptr<Journal> journal = std::make_shared<Journal>();
};

/// An output, written in the background. Nothing has its final name before `finish`, and a sink that is
/// destroyed before that leaves nothing behind. A write waits while too much is queued, and may throw
/// the failure of an earlier one.
class Sink {
public:
    virtual ~Sink() = default;

    virtual void write(const Packet& video) = 0;
    /// Give these no later than the video that plays with them.
    virtual void write(const TrackPacket& packet) = 0;
    /// Returns the number of bytes written.
    virtual uint64_t finish() = 0;
};

/// `reel.video` describes the packets that will be written, as the target's Encoder does.
std::unique_ptr<Sink> openSink(const Target& target, const Reel& reel, const SinkOptions& options = {});

}  // namespace vulcine::media
