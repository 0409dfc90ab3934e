#include "picture/frames.hpp"

#include <bit>

#include <fmt/format.h>

#include "picture/color.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"

namespace vulcine {
namespace {

uint32_t planeStride(uint32_t plane, uint32_t width, const PixelFormat& format) {
    return roundUp(format.planeWidth(plane, width) * format.bytesPerSample(), rowAlignment);
}

uint64_t planeBytes(uint32_t plane, uint32_t width, uint32_t height, const PixelFormat& format) {
    return uint64_t{planeStride(plane, width, format)} * format.planeHeight(plane, height);
}

uint32_t blackSample(const PixelFormat& format, uint32_t plane, ColorRange range) {
    const bool opaque = isAlpha(format, plane);
    if (format.half) return opaque ? 0x3C00 : 0;
    if (format.isFloat()) return std::bit_cast<uint32_t>(opaque ? 1.0F : 0.0F);
    const Quantization scale =
        quantizationOf(format, plane, range != ColorRange::Unknown ? range : defaultRange(format));
    return scale.zero + (opaque ? scale.span : 0);
}

}  // namespace

std::string Damage::text() const {
    return slice ? fmt::format("slice {}: {}", *slice, cause) : cause;
}

void checkPictureSize(uint64_t width, uint64_t height) {
    if (width == 0 || height == 0)
        throw DataError(fmt::format("the picture is empty ({}x{})", width, height));
    if (width > maxPictureSide || height > maxPictureSide || width * height > maxPicturePixels) {
        throw DataError(fmt::format("the picture is too large: {}x{} is over {} a side or 2^29 pixels", width,
                                    height, maxPictureSide));
    }
}

uint64_t frameBytes(uint32_t width, uint32_t height, const PixelFormat& format) {
    uint64_t bytes = 0;
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        bytes += planeBytes(plane, width, height, format);
    }
    return bytes;
}

Frame allocateFrame(gpu::Context& context, uint32_t width, uint32_t height, const PixelFormat& format) {
    Frame frame{.width = width, .height = height, .format = format};
    frame.memory = std::make_shared<gpu::Buffer>(context.allocate(frameBytes(width, height, format)));
    uint64_t address = frame.memory->address();
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        frame.planes[plane] = {address, planeStride(plane, width, format)};
        address += planeBytes(plane, width, height, format);
    }
    return frame;
}

Picture pictureOf(const Frame& frame, RowSet rows) {
    Picture picture{};
    for (size_t plane = 0; plane < frame.planes.size(); ++plane) {
        picture.planes[plane] =
            frame.planes[plane].address + uint64_t{rows.first} * frame.planes[plane].stride;
        picture.strides[plane] = frame.planes[plane].stride * rows.step;
    }
    return picture;
}

void fillBlack(gpu::Commands& commands, const Frame& frame, ColorRange range) {
    const uint32_t sampleBytes = frame.format.bytesPerSample();
    const uint32_t repeat = sampleBytes == 1 ? 0x01010101 : sampleBytes == 2 ? 0x00010001 : 1;
    for (uint32_t plane = 0; plane < frame.format.planeCount(); ++plane) {
        const uint64_t offset = frame.planes[plane].address - frame.memory->address();
        commands.fill(frame.memory->slice(offset, planeBytes(plane, frame.width, frame.height, frame.format)),
                      blackSample(frame.format, plane, range) * repeat);
    }
}

}  // namespace vulcine
