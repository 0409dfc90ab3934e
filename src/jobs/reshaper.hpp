#pragma once

#include <functional>
#include <vector>

#include "vulcine/vulcine.hpp"

namespace vulcine::jobs {

/// What frames are to become.
struct Shape {
    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    ColorRange range = ColorRange::Unknown;  ///< As for a Converter.
};

/// Converts and scales, in the order that keeps most precision. Thread-safe.
class Reshaper {
public:
    Reshaper(const Device& device, VideoInfo source, const Shape& shape);

    /// Waits for the result.
    Frame reshape(Frame frame) const;

    const VideoInfo& info() const { return info_; }
    bool changesFrames() const { return !steps_.empty(); }
    /// The most device memory that a frame takes on its way, with the one that was given.
    uint64_t bytesPerFrame() const { return bytesPerFrame_; }

private:
    void addConversion(const Device& device, const Shape& shape);
    void addStep(std::function<Frame(const Frame&)> step, const VideoInfo& result);

    VideoInfo info_;
    std::vector<std::function<Frame(const Frame&)>> steps_;
    uint64_t bytesPerFrame_ = 0;
};

}  // namespace vulcine::jobs
