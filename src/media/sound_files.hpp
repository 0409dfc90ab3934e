#pragma once

#include "media/demuxer.hpp"
#include "media/reel.hpp"

namespace vulcine::media {

/// WAV files that play beside a sequence of pictures, each from time 0.
class SoundFiles {
public:
    /// Opens a file and adds its track to the reel, which must have no tracks from elsewhere.
    void add(const fs::path& path, Reel& reel, const std::shared_ptr<Journal>& journal);

    /// The next packet that starts no later than `time`, in the video's time base. With no time, any.
    std::optional<TrackPacket> read(const Reel& reel, std::optional<int64_t> time);

private:
    struct Sound {
        std::unique_ptr<Demuxer> demuxer;  ///< Null once it has ended.
        int64_t reached = 0;
    };

    std::vector<Sound> sounds_;
};

}  // namespace vulcine::media
