#include "codecs/raw/codec.hpp"

#include "picture/layouts.hpp"
#include "vulcine/error.hpp"

namespace vulcine::raw {
namespace {

class RawDecoder : public CodecDecoder {
public:
    RawDecoder(gpu::Context& context, const VideoInfo& stream)
        : context_(context),
          stream_(stream),
          packing_(layoutPacking(stream.layout, stream.width, stream.height)) {}

    gpu::BatchPlan plan() const override { return packingPlan(packing_.size, 0); }

    std::any parse(std::span<const uint8_t> packet) const override {
        checkLayoutSize(stream_.layout, stream_.width, stream_.height, packet.size());
        return {};
    }

    void decode(std::span<DecodeTask> tasks) override {
        gpu::Commands commands(context_);
        for (const DecodeTask& task : tasks) recordUnpack(commands, packing_, task.packet, task.frame);
        commands.run();
    }

private:
    gpu::Context& context_;
    VideoInfo stream_;
    Packing packing_;
};

class RawEncoder : public CodecEncoder {
public:
    RawEncoder(gpu::Context& context, const VideoInfo& stream)
        : context_(context), packing_(layoutPacking(stream.layout, stream.width, stream.height)) {}

    gpu::BatchPlan plan() const override { return packingPlan(packing_.size, packing_.size); }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t /*firstIndex*/) override {
        std::vector<CodedFrame> coded;
        for (const gpu::Buffer& body : packFrames(context_, packing_, frames))
            coded.push_back({.body = body});
        return coded;
    }

private:
    gpu::Context& context_;
    Packing packing_;
};

VideoInfo withLayout(VideoInfo stream) {
    if (stream.format.depth == 0) throw UsageError("raw video needs a pixel format");
    if (stream.layout.empty()) stream.layout = defaultLayout(stream.format);
    checkLayoutHolds(stream.layout, stream.format);
    return stream;
}

void describe(VideoInfo& stream, std::span<const uint8_t> /*firstPacket*/) {
    checkPictureSize(stream.width, stream.height);
    if (!stream.layout.empty()) stream.format = pixelFormatOf(stream.layout);
    stream = withLayout(stream);
    if (stream.layout.starts_with("yuvj") && stream.color.range == ColorRange::Unknown) {
        stream.color.range = ColorRange::Full;
    }
}

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream) {
    return std::make_unique<RawDecoder>(context, withLayout(stream));
}

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& /*settings*/) {
    stream = withLayout(stream);
    return std::make_unique<RawEncoder>(context, stream);
}

}  // namespace

const Codec& codec() {
    static const Codec raw{{"rawvideo"}, describe, makeDecoder, makeEncoder};
    return raw;
}

}  // namespace vulcine::raw
