#include "vulcine/converter.hpp"

#include <fmt/format.h>

#include "picture/color.hpp"
#include "picture/convert.comp.hpp"
#include "picture/demosaic.hpp"
#include "picture/frames.hpp"
#include "picture/layouts.hpp"
#include "picture/recipes.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine {
namespace {

const PixelFormat& checked(const PixelFormat& format) {
    checkLayoutHolds(defaultLayout(format), format);
    return format;
}

void recordPlane(gpu::Commands& commands, const PlaneRecipe& recipe, const Frame& source, const Frame& target,
                 uint32_t plane) {
    ConvertArguments arguments = recipe.arguments;
    arguments.target = target.planes[plane].address;
    arguments.stride = target.planes[plane].stride;
    const uint32_t sourceCount = recipe.sources.size();
    for (uint32_t i = 0; i < sourceCount; ++i) {
        arguments.sources[i] = source.planes[recipe.sources[i]].address;
        arguments.sourceStrides[i] = source.planes[recipe.sources[i]].stride;
    }
    const uint32_t targetBytes = target.format.bytesPerSample();
    const bool onlyAcross = arguments.down.coarsening == 0 && arguments.across.coarsening % 2 != 0;
    const gpu::Kernel kernel(
        shaders::picture_convert,
        {source.format.bytesPerSample(), targetBytes, sourceCount, recipe.firstResampled, source.format.half,
         target.format.half, static_cast<uint32_t>(onlyAcross ? arguments.across.coarsening : 0)});
    commands.dispatch(kernel, arguments,
                      {divideUp(arguments.width * targetBytes, 4 * convertGroupWidth),
                       divideUp(arguments.height, convertGroupHeight)});
}

std::optional<Demosaic> demosaicFor(const VideoInfo& source, const PixelFormat& target) {
    if (source.format.model != ColorModel::Bayer || target.model == ColorModel::Bayer) return std::nullopt;
    return Demosaic(source, target);
}

}  // namespace

class Converter::Impl {
public:
    Impl(Device device, const VideoInfo& source, const PixelFormat& target, ColorRange range)
        : device_(std::move(device)),
          source_{.width = source.width, .height = source.height, .format = checked(source.format)},
          demosaic_(demosaicFor(source, checked(target))) {
        const VideoInfo& from = demosaic_ ? demosaic_->info() : source;
        info_ = convertedInfo(from, target, range);
        if (from.format != target || rangeOf(from) != rangeOf(info_)) recipes_ = planeRecipes(from, info_);
    }

    Frame convert(const Frame& frame) const {
        if (frame.width != source_.width || frame.height != source_.height ||
            frame.format != source_.format) {
            throw UsageError(fmt::format("this converter takes only {}x{} {} frames", source_.width,
                                         source_.height, defaultLayout(source_.format)));
        }
        Frame result = demosaic_ ? demosaic_->apply(device_.context(), frame) : frame;
        if (!recipes_.empty()) result = followRecipes(result);
        result.time = frame.time;
        result.duration = frame.duration;
        result.damage = frame.damage;
        return result;
    }

    const VideoInfo& info() const { return info_; }

private:
    Frame followRecipes(const Frame& frame) const {
        Frame result = allocateFrame(device_.context(), frame.width, frame.height, info_.format);
        gpu::Commands commands(device_.context());
        for (uint32_t plane = 0; plane < recipes_.size(); ++plane) {
            recordPlane(commands, recipes_[plane], frame, result, plane);
        }
        commands.run();
        return result;
    }

    Device device_;
    VideoInfo source_;
    std::optional<Demosaic> demosaic_;
    VideoInfo info_;
    std::vector<PlaneRecipe> recipes_;
};

Converter::Converter(const Device& device, const VideoInfo& source, const PixelFormat& target,
                     ColorRange range)
    : impl_(std::make_shared<Impl>(device, source, target, range)) {}

Frame Converter::convert(const Frame& frame) const {
    return impl_->convert(frame);
}

const VideoInfo& Converter::info() const {
    return impl_->info();
}

}  // namespace vulcine
