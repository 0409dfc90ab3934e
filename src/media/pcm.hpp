#pragma once

#include "media/journal.hpp"
#include "media/reel.hpp"

namespace vulcine::media {

/// Turns a sound track into little-endian PCM that holds every bit its decoder gives.
class PcmDecoder {
public:
    PcmDecoder(const Reel& reel, size_t track, std::shared_ptr<Journal> journal);

    /// The PCM track. Its times count samples.
    const Track& track() const { return track_; }

    /// A null packet ends the track. Each result starts where the last one ended, unless the input has a gap.
    std::vector<std::shared_ptr<AVPacket>> decode(const AVPacket* packet);

private:
    std::shared_ptr<AVPacket> interleave(const AVFrame& frame);
    void report(const std::string& cause) const;

    std::shared_ptr<Journal> journal_;
    std::string file_;
    std::string name_;
    Rational inputTimeBase_;
    av::ErrorLog log_;
    av::Owned<AVCodecContext> decoder_;
    AVSampleFormat format_;
    Track track_;
    std::optional<int64_t> next_;
};

bool isPcm(AVCodecID codec);

}  // namespace vulcine::media
