#pragma once

#include "archive/plan.hpp"
#include "jobs/archive.hpp"
#include "jobs/encoding.hpp"
#include "media/sink.hpp"
#include "media/sound_files.hpp"

namespace vulcine::jobs {

/// A ProRes copy of an archive's first sequence, with sound, made from the frames on their way there.
/// Nothing is left of it unless `commit` is called.
class Proxy {
public:
    /// Throws if the file may not be written.
    Proxy(const StoreOptions& options, const archive::Listing& listing, const archive::Plan& plan,
          const Device& device);

    /// The device memory that it takes until `flush`.
    uint64_t memory() const { return device_.memoryBudget() / 4; }

    /// Frames come in order. Those that are skipped become black.
    void add(const Frame& frame, int64_t index);
    /// Call it after the last frame.
    void flush();

    /// Gives the file its name, and adds it and its notes to the report. Call it once the archive has its
    /// own.
    void commit(ArchiveReport& report);

private:
    void send(Frame frame);
    void sendBlackUntil(int64_t index);
    void writeSound(std::optional<int64_t> until);

    Device device_;
    media::Target target_;
    std::shared_ptr<media::Journal> journal_;
    VideoInfo source_;
    int64_t length_;
    int64_t sent_ = 0;
    int64_t blackFrames_ = 0;
    media::Reel reel_;
    media::SoundFiles sounds_;
    std::unique_ptr<Encoding> encoding_;
    std::unique_ptr<media::Sink> sink_;
    Encoding::OnPacket write_ = [this](const Packet& packet) { sink_->write(packet); };
};

}  // namespace vulcine::jobs
