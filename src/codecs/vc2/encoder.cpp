// Encodes batches of VC-2 frames, each as a sequence of its own.

#include "codecs/vc2/codec.hpp"
#include "codecs/vc2/slice_encoding.hpp"

namespace vulcine::vc2 {
namespace {

class Vc2Encoder : public CodecEncoder {
public:
    Vc2Encoder(gpu::Context& context, VideoInfo& stream, const Settings& settings)
        : context_(context),
          encoder_(context, stream, settings, SliceEncoder::Delivery::WholePictures),
          stream_(stream) {}

    // Lossless noise takes up to three times the bytes of its frame.
    gpu::BatchPlan plan() const override {
        const Choices& choices = encoder_.choices();
        const uint64_t picture = encoder_.layout().coefficientBytes() + encoder_.workingBytes();
        const uint64_t packet = choices.lossless
                                    ? 3 * frameBytes(stream_.width, stream_.height, stream_.format)
                                    : choices.frameBytes;
        return {.items = framesToFill(context_, stream_),
                .bytesPerItem = choices.sequence.picturesInFrame() * picture + packet,
                .threads = 3};
    }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t firstIndex) override {
        const SequenceHeader& sequence = encoder_.choices().sequence;
        const uint32_t count = sequence.picturesInFrame();
        std::vector<SourcePicture> pictures(frames.size() * count);
        for (size_t i = 0; i < pictures.size(); ++i) {
            pictures[i] = {pictureOf(frames[i / count], sequence.rowsOf(i)), firstIndex * count + i};
            pictures[i].coefficients = context_.allocate(encoder_.layout().coefficientBytes());
        }
        gpu::Commands commands(context_);
        std::vector<CodedFrame> packets;
        for (const gpu::Buffer& units : encoder_.encode(commands, pictures, {0, encoder_.layout().height()}))
            packets.push_back({.body = units});
        return packets;
    }

private:
    gpu::Context& context_;
    SliceEncoder encoder_;
    VideoInfo stream_;
};

}  // namespace

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& settings) {
    return std::make_unique<Vc2Encoder>(context, stream, settings);
}

}  // namespace vulcine::vc2
