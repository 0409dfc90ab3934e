#include "archive/samples.hpp"

#include "gpu/transfer.hpp"
#include "picture/difference.hpp"
#include "picture/frames.hpp"
#include "util/math.hpp"

namespace vulcine::archive {
namespace {

gpu::Buffer allocateFor(gpu::Context& context, const Packing& layout) {
    return context.allocate(roundUp(layout.size, differenceAlignment));
}

gpu::Buffer recordPacking(gpu::Context& context, gpu::Commands& commands, const Frame& frame,
                          const Packing& layout) {
    if (layout.size > UINT32_MAX || !layout.holds(frame.format, frame.width, frame.height)) {
        throw DataError("its header does not suit its picture");
    }
    gpu::Buffer packed = allocateFor(context, layout);
    recordPack(commands, layout, frame, packed);
    return packed;
}

}  // namespace

Unpacked unpackPicture(const Device& device, const PictureFile& picture, const Bytes& file) {
    gpu::Context& context = device.context();
    gpu::Commands commands(context);
    const gpu::Buffer source = allocateFor(context, picture.layout);
    if (source.size() != picture.layout.size) {
        commands.fill(source.slice(source.size() - differenceAlignment, differenceAlignment), 0);
        commands.run();
    }
    gpu::upload(context, file.slice(picture.offset, picture.layout.size), source);

    Unpacked unpacked;
    unpacked.frame = allocateFrame(context, picture.width, picture.height, picture.format);
    recordUnpack(commands, picture.layout, source, unpacked.frame);
    commands.barrier();
    unpacked.packed = recordPacking(context, commands, unpacked.frame, picture.layout);
    if (takeDifference(context, commands, source, unpacked.packed)) {
        unpacked.padding = source.slice(0, picture.layout.size);
    }
    return unpacked;
}

bool packsTo(const Device& device, const Frame& frame, const Packing& layout, const gpu::Buffer& expected) {
    gpu::Commands commands(device.context());
    const gpu::Buffer packed = recordPacking(device.context(), commands, frame, layout);
    return !takeDifference(device.context(), commands, packed, expected);
}

Bytes packPicture(const Device& device, const Frame& frame, const Packing& layout) {
    gpu::Commands commands(device.context());
    const gpu::Buffer packed = recordPacking(device.context(), commands, frame, layout);
    commands.run();
    return gpu::download(device.context(), packed.slice(0, layout.size));
}

}  // namespace vulcine::archive
