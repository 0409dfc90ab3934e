#pragma once

#include "media/muxer.hpp"
#include "media/pcm.hpp"

namespace vulcine::media {

/// Writes one sound track as WAV, or RF64 when it grows large. WAV has no times, so gaps become silence.
class WavWriter {
public:
    WavWriter(File file, const Reel& reel, size_t track, std::shared_ptr<Journal> journal);

    void write(const AVPacket* packet);
    /// Returns the file's size.
    uint64_t finish();

private:
    void append(AVPacket& samples);

    std::shared_ptr<Journal> journal_;
    PcmDecoder decoder_;
    Muxer muxer_;
    int64_t written_ = 0;
    int64_t origin_ = 0;  ///< The time of the first sample written.
};

}  // namespace vulcine::media
