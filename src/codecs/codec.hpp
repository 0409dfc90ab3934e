#pragma once

// What a codec implements. Decoder and Encoder do the rest: batching, transfers, order and errors.

#include <any>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/batch_queue.hpp"
#include "gpu/context.hpp"
#include "vulcine/codecs.hpp"
#include "vulcine/frame.hpp"

namespace vulcine {

/// One packet on its way to becoming a frame.
struct DecodeTask {
    uint64_t index = 0;  ///< Its place in the stream. Packets that could not be parsed leave gaps.
    std::any header;     ///< What `parse` returned.
    gpu::Buffer packet;  ///< The whole packet, in device memory.
    Frame frame;         ///< Allocated. The codec writes every sample, and lists any damage.
};

class CodecDecoder {
public:
    virtual ~CodecDecoder() = default;

    /// Its `bytesPerItem` is the working memory for a frame, beside the packet and the frame itself.
    virtual gpu::BatchPlan plan() const = 0;

    /// Further working memory, where it depends on the packet. Must be quick, and never throws.
    virtual uint64_t workingBytes(std::span<const uint8_t> /*packet*/) const { return 0; }

    /// Reads the headers of a packet that is not empty. Runs on many threads at once, in any order.
    /// Throws DataError when nothing can be decoded.
    virtual std::any parse(std::span<const uint8_t> packet) const = 0;

    /// Decodes a batch and waits for it. Runs on as many threads at once as the plan allows.
    virtual void decode(std::span<DecodeTask> tasks) = 0;
};

/// A packet: bytes that the host wrote, then bytes that are still on the device.
struct CodedFrame {
    std::vector<uint8_t> header;
    gpu::Buffer body;
};

class CodecEncoder {
public:
    virtual ~CodecEncoder() = default;

    /// Its `bytesPerItem` is the working memory for a frame and its packet, beside the frame itself.
    virtual gpu::BatchPlan plan() const = 0;

    /// Encodes a batch whose first frame has `firstIndex` before it in the stream, and waits for it.
    /// Runs on as many threads at once as the plan allows.
    virtual std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t firstIndex) = 0;
};

using Settings = std::map<std::string, std::string>;

struct Codec {
    CodecInfo info;

    /// See `vulcine::describe`. Must set the size and format; an empty layout becomes the default one.
    void (*describe)(VideoInfo& stream, std::span<const uint8_t> firstPacket);

    /// The stream has been described.
    std::unique_ptr<CodecDecoder> (*makeDecoder)(gpu::Context& context, const VideoInfo& stream);

    /// Sets the stream's configuration and details. The settings are among those that `info` lists.
    /// Null for a codec that only decodes.
    std::unique_ptr<CodecEncoder> (*makeEncoder)(gpu::Context& context, VideoInfo& stream,
                                                 const Settings& settings);

    /// See `vulcine::nearestEncodable`. Null for a codec that asks for no conversion.
    Encodable (*nearestEncodable)(const PixelFormat& wanted, const Settings& settings) = nullptr;

    /// As `makeDecoder`, for frames of the size that `reduced` gives. Null for a codec that cannot.
    std::unique_ptr<CodecDecoder> (*makeReducedDecoder)(gpu::Context& context, const VideoInfo& stream,
                                                        uint32_t reduction) = nullptr;

    /// As `makeDecoder`, for frames that hold a region which `cropped` allows. Null for a codec that cannot.
    std::unique_ptr<CodecDecoder> (*makeRegionDecoder)(gpu::Context& context, const VideoInfo& stream,
                                                       const Rectangle& region) = nullptr;
};

/// Throws UsageError for a name that is not registered.
const Codec& findCodec(std::string_view name);

/// The position in `choices` of a setting's value; 0, the default, when it is not set.
/// Throws UsageError for any other value.
size_t chooseSetting(const Settings& settings, const std::string& name,
                     const std::vector<std::string>& choices);

/// The frames of `lanesPerFrame` that give the device `subgroupsInTurn` for each subgroup that it runs at
/// once, so that they hide each other's waits.
uint64_t framesForLanes(const gpu::Context& context, uint64_t subgroupsInTurn, uint64_t lanesPerFrame,
                        uint64_t mostFrames = 256);

/// Bits a second, from `800M`, `1.5G`, `64k` or a plain number. Throws UsageError for anything else.
uint64_t parseBitrate(const std::string& text);

/// For `parse`: throws DataError when a packet's picture is not of the stream's size and format.
void checkSamePicture(const VideoInfo& stream, uint32_t width, uint32_t height, const PixelFormat& format);

/// For an encoder to tell the user what may surprise them in its stream.
void addCaution(VideoInfo& stream, const std::string& text);

}  // namespace vulcine
