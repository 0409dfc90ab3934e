#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "vulcine/device.hpp"
#include "vulcine/error.hpp"
#include "vulcine/frame.hpp"
#include "vulcine/packet.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine {

struct EncoderOptions {
    /// The codec's own settings, such as `{"slices", "64"}`. `listCodecs` names them.
    std::map<std::string, std::string> settings;
    /// As `DecoderOptions::memory`. It includes the frames that the encoder holds.
    uint64_t memory = 0;
};

/// Turns frames in device memory into packets in host memory, one for one and in order.
/// Every packet is a key frame. Call it as you would a Decoder, from one thread at a time.
class Encoder {
public:
    /// `stream` gives the codec, size and format, and the tags to record. Throws UsageError for a
    /// setting or format that the codec cannot honour; it never converts.
    Encoder(const Device& device, const VideoInfo& stream, const EncoderOptions& options = {});
    Encoder(Encoder&&) noexcept;
    Encoder& operator=(Encoder&&) noexcept;
    ~Encoder();

    /// Shares the frame's memory until it is coded. Its size and format must be the stream's.
    void send(const Frame& frame);
    void flush();
    std::optional<Packet> receive();

    /// The stream as a container should record it, with its configuration and the format that it
    /// decodes to.
    const VideoInfo& info() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace vulcine
