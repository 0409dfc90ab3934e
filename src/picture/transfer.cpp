// Single frames to and from host memory.

#include "gpu/transfer.hpp"

#include "picture/frames.hpp"
#include "picture/layouts.hpp"

namespace vulcine {

Frame upload(const Device& device, const Bytes& pixels, uint32_t width, uint32_t height,
             std::string_view layout) {
    checkPictureSize(width, height);
    checkLayoutSize(layout, width, height, pixels.size());
    gpu::Context& context = device.context();
    const gpu::Buffer packed = context.allocate(pixels.size());
    gpu::upload(context, pixels, packed);

    Frame frame = allocateFrame(context, width, height, pixelFormatOf(layout));
    gpu::Commands commands(context);
    recordUnpack(commands, layoutPacking(layout, width, height), packed, frame);
    commands.run();
    return frame;
}

Bytes download(const Device& device, const Frame& frame, std::string_view layout) {
    checkLayoutHolds(layout, frame.format);
    const Packing packing = layoutPacking(layout, frame.width, frame.height);
    return gpu::download(device.context(), packFrames(device.context(), packing, {&frame, 1}).front());
}

}  // namespace vulcine
