#pragma once

// Sound files to tracks and back.

#include "archive/flac.hpp"
#include "archive/writer.hpp"

namespace vulcine::archive {

/// Stores WAV files side by side, in step with the video.
class SoundStorer {
public:
    /// Returns the track that the file needs. Its samples must lie within it.
    matroska::Track add(const std::string& name, media::File file, const Wav& wav, uint32_t trackNumber);

    /// Adds the packets that start at or before a time, in microseconds.
    void storeUntil(int64_t time, Writer& writer);
    /// Adds the other packets, and the entries.
    void finish(Writer& writer);

private:
    struct Feed {
        media::File file;
        Wav wav;
        std::unique_ptr<FlacEncoder> flac;
        Entry entry;
        Parts parts;
        Hasher hasher;
        uint64_t bytesRead = 0;

        /// Of the next packet.
        int64_t time() const;
        Data readPart(Extent extent);
        void storeNext(Writer& writer);
    };

    std::deque<Feed> feeds_;
};

/// Gives the bytes of a WAV or AIFF file in order, with zeros for damaged packets. Throws DataError, for
/// those only at the end.
void rebuildSound(const media::File& archive, const Entry& entry, const matroska::Track& track,
                  const Sink& sink);

}  // namespace vulcine::archive
