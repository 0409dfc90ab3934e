#pragma once

#include "media/input_stream.hpp"
#include "media/raw_vc2.hpp"

namespace vulcine::media {

struct DemuxerOptions {
    std::shared_ptr<Journal> journal;
    std::string format;  ///< Empty to tell it from the file.
    Tags settings;
    std::stop_token stop;
};

/// Reads one container, and nothing that it refers to. What is wrong with it goes to the journal.
class Demuxer {
public:
    Demuxer(const fs::path& path, DemuxerOptions options);

    AVFormatContext& context() const { return *context_; }
    const std::string& name() const { return input_.file().name(); }
    std::string format() const;
    bool seekable() const { return input_.seekable(); }
    /// Whether it is a codec's bare stream, which has no times and no rate.
    bool isBare() const { return rawApv_; }

    /// Null if there is none.
    AVStream* firstVideo() const;

    /// Completes the streams' descriptions from their first packets.
    void analyse();

    /// Null at the end. Damage is reported as being at `frame`.
    av::Owned<AVPacket> read(std::optional<int64_t> frame = {});

    /// Reports what was found wrong while the file was opened. Reaching its end does so too.
    void reportEarlyDamage(std::optional<int64_t> frame = {});

private:
    bool isCutShort() const;

    std::shared_ptr<Journal> journal_;
    av::ErrorLog log_;
    InputStream input_;
    av::Owned<AVFormatContext> context_;
    std::optional<std::string> earlyDamage_;
    uint64_t lastPacketEnd_ = 0;
    bool rawApv_ = false;
    std::optional<RawVc2Reader> rawVc2_;
    bool ended_ = false;
};

}  // namespace vulcine::media
