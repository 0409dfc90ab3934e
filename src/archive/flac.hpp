#pragma once

// Between the bytes of interleaved PCM and FLAC packets, through libavcodec.

#include "archive/bytes.hpp"
#include "archive/wav.hpp"
#include "media/libav.hpp"

namespace vulcine::archive {

class FlacEncoder {
public:
    /// Whether FLAC holds every bit of these samples.
    static bool suits(const Wav& wav);

    explicit FlacEncoder(const Wav& wav);

    /// The codec's private data in Matroska.
    Data configuration() const;
    /// The samples of each channel in every packet but the last.
    uint32_t packetSamples() const { return context_->frame_size; }
    Bytes encode(View samples);

private:
    Wav wav_;
    media::av::ErrorLog log_;
    media::av::Owned<AVCodecContext> context_;
    int64_t time_ = 0;
};

/// How a file stores an integer sample.
struct SampleStorage {
    uint32_t bytes = 0;
    bool bigEndian = false;
    bool isUnsigned = false;
};

class FlacDecoder {
public:
    FlacDecoder(View configuration, SampleStorage storage);

    /// Throws DataError, also for a wrong CRC. Later packets can still be decoded.
    Data decode(View packet);
    /// What the configuration says that every packet but the last decodes to.
    uint64_t packetBytes() const { return packetBytes_; }

private:
    SampleStorage storage_;
    uint64_t packetBytes_ = 0;
    media::av::ErrorLog log_;
    media::av::Owned<AVCodecContext> context_;
};

}  // namespace vulcine::archive
