#pragma once

#include <chrono>
#include <deque>

#include "jobs/encoding.hpp"

namespace vulcine::jobs {

/// Source, Decoder and Encoding in a row. Build it in the order of its methods.
class Pipeline {
public:
    /// Opens the input while the device opens.
    Pipeline(const Input& input, const PendingDevice& device);

    const media::Reel& reel() const { return source_->reel(); }
    const std::shared_ptr<media::Journal>& journal() const { return journal_; }

    /// Returns the description of the packets to come.
    const VideoInfo& encodeAs(const Coding& coding);

    void run(const std::function<void(const Packet&)>& onVideo,
             const std::function<void(const media::TrackPacket&)>& onTrack, const Progress& progress);

    /// Without the output.
    Report report() const;

private:
    void decode(media::VideoPacket video);
    void encode(Frame frame);

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    PendingDevice device_;
    std::shared_ptr<media::Journal> journal_;
    std::unique_ptr<media::Source> source_;
    uint32_t reduction_;
    std::optional<Rectangle> region_;
    std::optional<Decoder> decoder_;
    std::optional<Encoding> encoding_;
    std::deque<media::VideoPacket> decoding_;  ///< Without their data.
    Encoding::OnPacket deliver_;
    int64_t frames_ = 0;
    uint64_t bytesIn_ = 0;
};

}  // namespace vulcine::jobs
