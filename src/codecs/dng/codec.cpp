#include "codecs/dng/codec.hpp"

#include "codecs/dng/header.hpp"
#include "picture/layouts.hpp"
#include "vulcine/error.hpp"

namespace vulcine::dng {
namespace {

class DngEncoder : public CodecEncoder {
public:
    DngEncoder(gpu::Context& context, const VideoInfo& stream)
        : context_(context),
          stream_(stream),
          packing_(layoutPacking(stream.layout, stream.width, stream.height)) {}

    gpu::BatchPlan plan() const override { return packingPlan(packing_.size, packing_.size); }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t firstIndex) override {
        std::vector<CodedFrame> files;
        for (const gpu::Buffer& body : packFrames(context_, packing_, frames)) {
            const Sensor sensor = Sensor::of(stream_, frames[files.size()].tags);
            files.push_back({writeHeader(stream_, sensor, firstIndex + files.size()), body});
        }
        return files;
    }

private:
    gpu::Context& context_;
    VideoInfo stream_;
    Packing packing_;
};

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& /*settings*/) {
    if (stream.format.model != ColorModel::Bayer) {
        throw UsageError("DNG takes only a sensor's mosaic, and not " + defaultLayout(stream.format));
    }
    stream.layout = defaultLayout(stream.format);
    if (!Sensor::of(stream).toXyz) {
        addCaution(stream, "the mosaic has no colour matrix, so the DNG files give that of BT.709");
    }
    return std::make_unique<DngEncoder>(context, stream);
}

template <class Result, class... Arguments>
Result refuseToRead(Arguments... /*arguments*/) {
    throw UnsupportedData("DNG can be written, but not read");
}

}  // namespace

const Codec& codec() {
    static const Codec dng{{"dng"}, refuseToRead, refuseToRead, makeEncoder};
    return dng;
}

}  // namespace vulcine::dng
