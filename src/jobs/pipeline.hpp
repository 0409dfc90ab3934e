#pragma once

#include <chrono>
#include <deque>

#include "jobs/job.hpp"
#include "vulcine/vulcine.hpp"

namespace vulcine::jobs {

/// Source, Decoder, Converter and Encoder in a row. Build it in the order of its methods.
class Pipeline {
public:
    /// Opens the input while the device opens.
    Pipeline(const Input& input, const PendingDevice& device);

    const media::Reel& reel() const { return source_->reel(); }
    const std::shared_ptr<media::Journal>& journal() const { return journal_; }
    /// The layout that the frames should have: the chosen one, or else the input's.
    const std::string& layout() const { return layout_; }

    /// Returns the description of the packets to come.
    const VideoInfo& encodeAs(const std::string& codec, const std::string& layout,
                              const std::map<std::string, std::string>& settings = {});

    void run(const std::function<void(const Packet&)>& onVideo,
             const std::function<void(const media::TrackPacket&)>& onTrack, const Progress& progress);

    /// Without the output.
    Report report() const;

private:
    void decode(media::VideoPacket video);
    void encode(Frame frame);
    void deliver(const Packet& packet);

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    PendingDevice device_;
    std::shared_ptr<media::Journal> journal_;
    std::unique_ptr<media::Source> source_;
    std::string layout_;
    std::optional<Decoder> decoder_;
    std::optional<Converter> converter_;
    std::optional<Encoder> encoder_;
    std::deque<media::VideoPacket> decoding_;  ///< Without their data.
    std::function<void(const Packet&)> onVideo_;
    Progress progress_;
    int64_t frames_ = 0;
    uint64_t bytesIn_ = 0;
};

}  // namespace vulcine::jobs
