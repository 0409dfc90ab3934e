#pragma once

#include <map>

#include "jobs/job.hpp"
#include "jobs/reshaper.hpp"
#include "media/target.hpp"
#include "media/task_window.hpp"

namespace vulcine::jobs {

/// What the packets of a job are to be.
struct Coding {
    std::string codec;
    std::map<std::string, std::string> settings;
    std::string layout;
    ColorRange range = ColorRange::Unknown;  ///< Unknown if any will do.
    std::optional<PictureSize> size;         ///< No value to keep the frames' own.
};

/// Uncompressed frames as the user wants them.
Coding rawCoding(const VideoInfo& source, const Wishes& wishes);

/// The same for an output. Unless the user chose a format, it is the nearest that the encoder takes.
/// Throws UsageError if the output cannot hold it.
Coding codingFor(const media::Target& target, const std::map<std::string, std::string>& settings,
                 const VideoInfo& source, const Wishes& wishes);

/// The way from frames on the device to packets: several frames are reshaped at once, and then encoded.
class Encoding {
public:
    /// Notes in the journal what it will change. `memory` is as for an Encoder.
    Encoding(const Device& device, const VideoInfo& source, const Coding& coding, uint64_t memory,
             media::Journal& journal);

    /// Describes the packets to come.
    const VideoInfo& info() const { return encoder_.info(); }

    using OnPacket = std::function<void(const Packet&)>;

    /// Hands over the packets of earlier frames that are due.
    void send(Frame frame, const OnPacket& onPacket);
    /// Hands over all the rest.
    void flush(const OnPacket& onPacket);

private:
    void encode(const Frame& frame, const OnPacket& onPacket);

    media::Journal& journal_;
    Reshaper reshaper_;
    uint64_t framesAtOnce_;  ///< That are being reshaped. With 0 the caller's thread does it.
    Encoder encoder_;
    media::TaskWindow<Frame> reshaping_;
};

}  // namespace vulcine::jobs
