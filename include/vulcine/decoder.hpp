#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "vulcine/device.hpp"
#include "vulcine/error.hpp"
#include "vulcine/frame.hpp"
#include "vulcine/packet.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine {

struct DecoderOptions {
    /// Deliver damaged frames, with `Frame::damage` filled in, instead of throwing DamagedFrame.
    /// What could not be decoded at all is black.
    bool salvage = false;
    /// The device memory to plan for. 0 means the device's whole budget, so decoders and encoders
    /// that run side by side should each be given a share.
    uint64_t memory = 0;
    /// Decode at a half, a quarter or an eighth of the size with 2, 4 or 8, which is less work.
    /// ProRes can; other codecs throw UsageError.
    uint32_t reduction = 1;
    /// Give only this part of each picture, and decode only the tiles that it touches.
    /// APV can; other codecs throw UsageError.
    std::optional<Rectangle> region;
};

/// A frame was damaged. The decoder has dropped it and can go on with the next.
class DamagedFrame : public DataError {
public:
    DamagedFrame(uint64_t index, std::vector<Damage> damage);

    uint64_t index;  ///< How many packets were sent before this one.
    std::vector<Damage> damage;
};

/// Turns packets in host memory into frames in device memory, one for one and in order.
///
/// One frame cannot fill a GPU, so the decoder collects packets into batches and works on them in
/// the background. Call `receive` at least once after each `send`:
///
///     Decoder decoder(device, stream);
///     while (auto packet = read()) {
///         decoder.send(*packet);
///         if (auto frame = decoder.receive()) use(*frame);
///     }
///     decoder.flush();
///     while (auto frame = decoder.receive()) use(*frame);
///
/// For one frame at once, call `send`, `flush` and `receive`. Use a decoder from one thread at a time.
class Decoder {
public:
    /// `stream` needs what a container gives: the codec, and the size, layout and configuration where
    /// the packets do not hold them. Unless it has been through `describe`, the first packet completes it.
    Decoder(const Device& device, const VideoInfo& stream, const DecoderOptions& options = {});
    Decoder(Decoder&&) noexcept;
    Decoder& operator=(Decoder&&) noexcept;
    ~Decoder();

    /// Shares the packet's bytes, which must not change until its frame is received.
    /// A packet that is empty, or whose size or format differs from the stream's, counts as damaged.
    void send(const Packet& packet);

    /// Starts on the packets sent so far without waiting for more. The stream may go on afterwards.
    void flush();

    /// The next frame. Waits for it when the decoder is full or was flushed; otherwise gives no value
    /// if it is not ready. Throws DamagedFrame.
    std::optional<Frame> receive();

    /// Describes the frames. Complete once a packet was sent.
    const VideoInfo& info() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace vulcine
