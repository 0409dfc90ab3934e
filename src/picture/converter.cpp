#include "vulcine/converter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "picture/convert.comp.hpp"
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

bool anyResamples(const std::vector<PlaneRecipe>& recipes) {
    return std::ranges::any_of(
        recipes, [](const PlaneRecipe& recipe) { return std::ranges::any_of(recipe.terms, resamples); });
}

}  // namespace

class Converter::Impl {
public:
    Impl(Device device, const VideoInfo& source, const PixelFormat& target)
        : device_(std::move(device)),
          from_(checked(source.format)),
          info_(convertedInfo(source, checked(target))),
          recipes_(planeRecipes(source, info_)),
          kernel_(shaders::picture_convert,
                  {from_.bytesPerSample(), target.bytesPerSample(), anyResamples(recipes_)}) {}

    Frame convert(const Frame& frame) const {
        if (frame.width != info_.width || frame.height != info_.height || frame.format != from_) {
            throw UsageError(fmt::format("this converter takes only {}x{} {} frames", info_.width,
                                         info_.height, defaultLayout(from_)));
        }
        if (from_ == info_.format) return frame;

        Frame result = allocateFrame(device_.context(), frame.width, frame.height, info_.format);
        result.time = frame.time;
        result.duration = frame.duration;
        result.damage = frame.damage;

        gpu::Commands commands(device_.context());
        const ConvertArguments arguments{pictureOf(frame), pictureOf(result),
                                         commands.upload(recipes_).address()};
        commands.dispatch(kernel_, arguments,
                          {divideUp(frame.width * info_.format.bytesPerSample(), 4 * convertGroupWidth),
                           divideUp(frame.height, convertGroupHeight), info_.format.planeCount()});
        commands.run();
        return result;
    }

    const VideoInfo& info() const { return info_; }

private:
    Device device_;
    PixelFormat from_;
    VideoInfo info_;
    std::vector<PlaneRecipe> recipes_;
    gpu::Kernel kernel_;
};

Converter::Converter(const Device& device, const VideoInfo& source, const PixelFormat& target)
    : impl_(std::make_shared<Impl>(device, source, target)) {}

Frame Converter::convert(const Frame& frame) const {
    return impl_->convert(frame);
}

const VideoInfo& Converter::info() const {
    return impl_->info();
}

}  // namespace vulcine
