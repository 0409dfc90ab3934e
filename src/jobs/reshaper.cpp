#include "jobs/reshaper.hpp"

#include <algorithm>

#include "picture/color.hpp"
#include "picture/frames.hpp"

namespace vulcine::jobs {
namespace {

uint32_t significantBits(const PixelFormat& format) {
    return format.half ? 11 : format.isFloat() ? 24 : format.depth;
}

/// Whether `format` has all the depth and chroma resolution that `other` can hold.
bool isAsFineAs(const PixelFormat& format, const PixelFormat& other) {
    const bool chromaIsAsFine =
        format.chromaShiftX <= other.chromaShiftX && format.chromaShiftY <= other.chromaShiftY;
    return significantBits(format) >= significantBits(other) &&
           (chromaIsAsFine || other.model == ColorModel::Gray);
}

/// The format in which to scale: one that is as fine as both ends, and if possible one of them.
PixelFormat scalingFormat(const PixelFormat& source, const PixelFormat& target) {
    if (isAsFineAs(source, target)) return source;
    if (isAsFineAs(target, source)) return target;
    const PixelFormat& deeper = significantBits(target) > significantBits(source) ? target : source;
    return {.model = source.model,
            .depth = deeper.depth,
            .alpha = source.alpha && target.alpha,
            .chromaShiftX = std::min(source.chromaShiftX, target.chromaShiftX),
            .chromaShiftY = std::min(source.chromaShiftY, target.chromaShiftY),
            .half = deeper.half};
}

uint64_t frameBytesOf(const VideoInfo& video) {
    return frameBytes(video.width, video.height, video.format);
}

}  // namespace

Reshaper::Reshaper(const Device& device, VideoInfo source, const Shape& shape) : info_(std::move(source)) {
    if (info_.format.model == ColorModel::Bayer && shape.format.model != ColorModel::Bayer) {
        // Demosaicing crops, and makes linear light only for floats.
        addConversion(device,
                      {shape.width, shape.height, {ColorModel::Rgb, shape.format.isFloat() ? 32U : 16U}});
    }
    if (shape.width != info_.width || shape.height != info_.height) {
        const PixelFormat format = scalingFormat(info_.format, shape.format);
        if (format != info_.format) {
            addConversion(device, format == shape.format ? shape : Shape{shape.width, shape.height, format});
        }
        const Scaler scaler(device, info_, shape.width, shape.height);
        addStep([scaler](const Frame& frame) { return scaler.scale(frame); }, scaler.info());
    }
    addConversion(device, shape);
}

void Reshaper::addConversion(const Device& device, const Shape& shape) {
    VideoInfo source = info_;
    if (source.format.model == ColorModel::Rgb && shape.format.model != ColorModel::Rgb) {
        // Without a tag, the matrix is that of the size which the frames will have in the end.
        source.color.matrix =
            lumaWeightsOf({.width = shape.width, .height = shape.height, .color = source.color}).code;
    }
    const Converter converter(device, source, shape.format, shape.range);
    if (shape.format == source.format && rangeOf(converter.info()) == rangeOf(source)) {
        info_.color = converter.info().color;
    } else {
        addStep([converter](const Frame& frame) { return converter.convert(frame); }, converter.info());
    }
}

void Reshaper::addStep(std::function<Frame(const Frame&)> step, const VideoInfo& result) {
    steps_.push_back(std::move(step));
    bytesPerFrame_ = std::max(bytesPerFrame_, frameBytesOf(info_) + frameBytesOf(result));
    info_ = result;
}

Frame Reshaper::reshape(Frame frame) const {
    auto tags = frame.tags;
    for (const auto& step : steps_) frame = step(frame);
    frame.tags.insert(tags.extract(t35Tag));
    return frame;
}

}  // namespace vulcine::jobs
