#include "vulcine/scaler.hpp"

#include <fmt/format.h>

#include "picture/color.hpp"
#include "picture/frames.hpp"
#include "picture/layouts.hpp"
#include "picture/scale.comp.hpp"
#include "picture/scale_filter.hpp"
#include "picture/scaled_info.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine {
namespace {

const VideoInfo& checked(const VideoInfo& source, uint32_t width, uint32_t height) {
    checkLayoutHolds(defaultLayout(source.format), source.format);
    if (source.format.model == ColorModel::Bayer) {
        throw UsageError("a sensor's mosaic cannot be scaled; convert it to RGB first");
    }
    checkPictureSize(source.width, source.height);
    checkPictureSize(width, height);
    return source;
}

}  // namespace

class Scaler::Impl {
public:
    Impl(Device device, const VideoInfo& source, uint32_t width, uint32_t height)
        : device_(std::move(device)),
          source_(checked(source, width, height)),
          info_(scaledInfo(source, width, height)),
          kernel_(shaders::picture_scale,
                  {source.format.bytesPerSample(), source.format.depth, source.format.half}) {
        if (width == source.width && height == source.height) return;
        const PixelFormat& format = source.format;
        const SitingOffset siting = offsetOf(source.color.siting);
        const uint32_t fields = source.fieldOrder > FieldOrder::Progressive ? 2 : 1;
        gpu::Commands commands(device_.context());
        for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
            planes_.push_back({
                .across = uploadAxis(commands, {source.width, width, format.shiftX(plane), siting.across}),
                .down =
                    uploadAxis(commands, {source.height, height, format.shiftY(plane), siting.down, fields}),
            });
        }
        commands.run();
    }

    Frame scale(const Frame& frame) const {
        if (frame.width != source_.width || frame.height != source_.height ||
            frame.format != source_.format) {
            throw UsageError(fmt::format("this scaler takes only {}x{} {} frames", source_.width,
                                         source_.height, defaultLayout(source_.format)));
        }
        if (planes_.empty()) return frame;

        Frame result = allocateFrame(device_.context(), info_.width, info_.height, info_.format);
        result.time = frame.time;
        result.duration = frame.duration;
        result.damage = frame.damage;
        result.tags = frame.tags;

        gpu::Commands commands(device_.context());
        for (uint32_t plane = 0; plane < planes_.size(); ++plane) {
            recordPlane(commands, planes_[plane], frame.planes[plane], result.planes[plane]);
        }
        commands.run();
        return result;
    }

    const VideoInfo& info() const { return info_; }

private:
    ScaleAxis uploadAxis(gpu::Commands& commands, const ScaleGeometry& geometry) {
        const ScaleFilter filter = scaleFilterFor(geometry);
        return {.windows = tables_.emplace_back(commands.upload(filter.windows)).address(),
                .weights = tables_.emplace_back(commands.upload(filter.weights)).address(),
                .targetCount = static_cast<uint32_t>(filter.windows.size()),
                .step = geometry.fields};
    }

    void recordPlane(gpu::Commands& commands, ScaleArguments arguments, const Frame::Plane& source,
                     const Frame::Plane& target) const {
        arguments.source = source.address;
        arguments.sourceStride = source.stride;
        arguments.target = target.address;
        arguments.targetStride = target.stride;
        commands.dispatch(kernel_, arguments,
                          {divideUp(arguments.across.targetCount, scaleTileWidth),
                           divideUp(arguments.down.targetCount, scaleTileHeight)});
    }

    Device device_;
    VideoInfo source_;
    VideoInfo info_;
    gpu::Kernel kernel_;
    std::vector<gpu::Buffer> tables_;
    std::vector<ScaleArguments> planes_;  ///< Without the frames. Empty when the size stays.
};

Scaler::Scaler(const Device& device, const VideoInfo& source, uint32_t width, uint32_t height)
    : impl_(std::make_shared<Impl>(device, source, width, height)) {}

Frame Scaler::scale(const Frame& frame) const {
    return impl_->scale(frame);
}

const VideoInfo& Scaler::info() const {
    return impl_->info();
}

}  // namespace vulcine
