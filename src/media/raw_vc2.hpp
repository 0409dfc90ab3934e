#pragma once

// Raw VC-2. libavformat's parser would part the fields of a frame, and drop fragments.

#include "media/libav.hpp"
#include "vulcine/packet.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::media {

/// Whether the bytes start a stream that only libavcodec may decode, as of Dirac, which shares its codec id
/// and its files with VC-2. Mere damage does not make one.
bool isBeyondVc2(const Bytes& start);

/// Whether they have a sound sequence header of VC-2.
bool startsSoundVc2(const Bytes& start);

/// libavformat's parser makes a packet of the last end of sequence, and it is no frame.
bool onlyEndsVc2Sequence(const AVPacket& packet);

class RawVc2Reader {
public:
    /// No value unless the input is raw VC-2. Leaves it at its start. If it is `named` as such, its
    /// first bytes may be damaged.
    static std::optional<RawVc2Reader> open(AVIOContext& input, bool named);

    void describe(AVStream& video) const;

    /// As av_read_frame.
    int read(AVIOContext& input, AVPacket& packet);

private:
    VideoInfo info_;
    std::vector<uint8_t> readAhead_;
    int lastSize_ = 0;
    int64_t frames_ = 0;
};

}  // namespace vulcine::media
