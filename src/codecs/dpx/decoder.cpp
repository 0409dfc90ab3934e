#include "codecs/dpx/codec.hpp"
#include "codecs/dpx/raster.hpp"
#include "codecs/dpx/turn.comp.hpp"
#include "codecs/dpx/turn.h"
#include "picture/frames.hpp"
#include "util/math.hpp"

namespace vulcine::dpx {
namespace {

void recordTurn(gpu::Commands& commands, Turn turn, const Frame& stored, const Frame& upright) {
    const PixelFormat& format = upright.format;
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        const TurnArguments arguments{.stored = stored.planes[plane].address,
                                      .upright = upright.planes[plane].address,
                                      .storedStride = stored.planes[plane].stride,
                                      .uprightStride = upright.planes[plane].stride,
                                      .width = format.planeWidth(plane, upright.width),
                                      .height = format.planeHeight(plane, upright.height),
                                      .mirrored = turn.mirrored,
                                      .transposed = turn.transposed};
        commands.dispatch({shaders::dpx_turn, {format.bytesPerSample()}}, arguments,
                          {divideUp(arguments.width, turnTile), divideUp(arguments.height, turnTile)});
    }
}

class DpxDecoder : public CodecDecoder {
public:
    DpxDecoder(gpu::Context& context, VideoInfo stream) : context_(context), stream_(std::move(stream)) {}

    /// Any frame of a reel may need turning, and so a second frame to be unpacked into.
    gpu::BatchPlan plan() const override {
        const uint64_t bytes = frameBytes(stream_.width, stream_.height, stream_.format);
        return packingPlan(bytes, bytes);
    }

    std::any parse(std::span<const uint8_t> file) const override {
        Raster raster = locateRaster(readHeader(file), file.size());
        const Shape shape = raster.upright();
        checkSamePicture(stream_, shape.width, shape.height, shape.format);
        return raster;
    }

    void decode(std::span<DecodeTask> tasks) override {
        gpu::Commands commands(context_);
        std::vector<Frame> unturned;
        for (const DecodeTask& task : tasks) {
            const auto& raster = std::any_cast<const Raster&>(task.header);
            if (!raster.turn.mirrored && !raster.turn.transposed) {
                recordUnpack(commands, raster.packing, task.packet, task.frame);
                continue;
            }
            const Shape& stored = raster.stored;
            unturned.push_back(allocateFrame(context_, stored.width, stored.height, stored.format));
            recordUnpack(commands, raster.packing, task.packet, unturned.back());
            commands.barrier();
            recordTurn(commands, raster.turn, unturned.back(), task.frame);
        }
        commands.run();
    }

private:
    gpu::Context& context_;
    VideoInfo stream_;
};

}  // namespace

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream) {
    return std::make_unique<DpxDecoder>(context, stream);
}

}  // namespace vulcine::dpx
