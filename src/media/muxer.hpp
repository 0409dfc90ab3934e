#pragma once

#include "media/output_stream.hpp"
#include "media/reel.hpp"

namespace vulcine::media {

/// Writes one container. Packets go out in the order given.
class Muxer {
public:
    Muxer(const std::string& format, File file, bool seekable, Journal& journal);

    AVFormatContext& context() const { return *context_; }
    OutputStream& output() { return output_; }

    /// The format may choose another time base when it starts.
    AVStream& addStream(Rational timeBase);
    AVStream& addTrack(const Track& track);
    void addChapter(const Chapter& chapter);

    /// Writes the header.
    void start(const Tags& settings);
    void write(AVPacket& packet, int stream, Rational timeBase);
    /// Returns the file's size.
    uint64_t finish();

private:
    struct Progress {
        int64_t lastTime = AV_NOPTS_VALUE;
        int64_t nextSample = AV_NOPTS_VALUE;
    };

    void check(int result);

    Journal& journal_;
    av::ErrorLog log_;
    OutputStream output_;
    av::Owned<AVFormatContext> context_;
    std::vector<Progress> progress_;
};

}  // namespace vulcine::media
