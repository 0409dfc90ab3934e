#include "picture/packing.hpp"

#include <algorithm>

#include "picture/pack.comp.hpp"
#include "picture/packing.h"
#include "picture/unpack.comp.hpp"
#include "util/math.hpp"

namespace vulcine {
namespace {

uint32_t firstPlane(const Element& element) {
    return std::ranges::min(element.slots);
}

/// An element's slots with its planes renumbered, so that `rgba`, `abgr` and `bgr0` share a kernel.
struct Channels {
    std::vector<uint32_t> planes;
    uint32_t slotChannels = 0;
    uint32_t secondSlots = 0;
    uint32_t doubleChannels = 0;

    explicit Channels(const Element& element) {
        for (uint32_t slot = 0; slot < element.slots.size(); ++slot) {
            const uint32_t channel = std::ranges::find(planes, element.slots[slot]) - planes.begin();
            slotChannels |= channel << (2 * slot);
            if (channel == planes.size()) {
                planes.push_back(element.slots[slot]);
            } else {
                secondSlots |= 1U << slot;
                doubleChannels |= 1U << channel;
            }
        }
    }
};

/// The fewest groups that make whole words, packed and in each plane, and at least 16 packed bytes.
uint32_t groupsPerRun(const Storage& storage, uint32_t slotCount, uint32_t sampleBytes) {
    uint32_t groups = 4 / sampleBytes;
    while (storage.endsWithinWord(groups * slotCount)) groups += 4 / sampleBytes;
    while (storage.bytesFor(groups * slotCount) < 16) groups *= 2;
    return groups;
}

PackingArguments argumentsFor(const Packing& packing, const Element& element, const Channels& channels,
                              const gpu::Buffer& packed, const Frame& frame) {
    PackingArguments arguments{.firstRow = packed.address() + element.offset,
                               .stride = element.stride,
                               .rowCount = element.rowCount(frame.format, frame.height),
                               .rowDatums = element.datumsPerRow(frame.format, frame.width),
                               .depth = frame.format.depth,
                               .shift = packing.storage.shift,
                               .swapBytes = packing.storage.swapBytes,
                               .highFirst = packing.storage.highFirst,
                               .bottomUp = packing.bottomUp};
    for (size_t channel = 0; channel < channels.planes.size(); ++channel) {
        const bool isFiller = channels.planes[channel] == Element::filler;
        const uint32_t plane = isFiller ? firstPlane(element) : channels.planes[channel];
        arguments.channels.planes[channel] = frame.planes[plane].address;
        arguments.channels.strides[channel] = frame.planes[plane].stride;
        arguments.widths[channel] = isFiller ? 0 : frame.format.planeWidth(plane, frame.width);
    }
    return arguments;
}

void record(gpu::Commands& commands, const gpu::Shader& shader, const Packing& packing,
            const Element& element, uint32_t rowBytes, const gpu::Buffer& packed, const Frame& frame) {
    const Storage& storage = packing.storage;
    const Channels channels(element);
    const uint32_t sampleBytes = frame.format.bytesPerSample();
    const uint32_t slotCount = element.slots.size();
    const uint32_t runGroups = groupsPerRun(storage, slotCount, sampleBytes);
    const uint32_t runBytes = storage.bytesFor(runGroups * slotCount);
    const gpu::Kernel kernel(
        shader, {storage.pitch, storage.filled, packing.continuous, sampleBytes, runGroups, runBytes / 4,
                 slotCount, static_cast<uint32_t>(channels.planes.size()), channels.slotChannels,
                 channels.secondSlots, channels.doubleChannels});

    PackingArguments arguments = argumentsFor(packing, element, channels, packed, frame);
    arguments.rowBytes = rowBytes;
    commands.dispatch(
        kernel, arguments,
        {divideUp(rowBytes, runBytes * packingGroupRuns), divideUp(arguments.rowCount, packingGroupRows)});
}

}  // namespace

Storage Storage::plain(const PixelFormat& format, bool bigEndian) {
    return {.pitch = 8 * format.bytesPerSample(), .swapBytes = bigEndian ? format.bytesPerSample() : 1};
}

uint64_t Storage::bytesFor(uint64_t datums) const {
    if (filled) return 4 * divideUp(datums, 3);
    return pitch % 8 == 0 ? datums * pitch / 8 : 4 * divideUp(datums * pitch, 32);
}

bool Storage::endsWithinWord(uint64_t datums) const {
    return pitch % 8 != 0 && datums * pitch % (filled ? 30 : 32) != 0;
}

uint32_t Element::datumsPerRow(const PixelFormat& format, uint32_t width) const {
    const uint32_t plane = firstPlane(*this);
    return divideUp(format.planeWidth(plane, width), std::ranges::count(slots, plane)) * slots.size();
}

uint32_t Element::rowCount(const PixelFormat& format, uint32_t height) const {
    return format.planeHeight(firstPlane(*this), height);
}

void recordUnpack(gpu::Commands& commands, const Packing& packing, const gpu::Buffer& packed,
                  const Frame& frame) {
    for (const Element& element : packing.elements) {
        const uint32_t rowBytes = packing.storage.bytesFor(element.datumsPerRow(frame.format, frame.width));
        record(commands, shaders::picture_unpack, packing, element, rowBytes, packed, frame);
    }
}

std::vector<gpu::Buffer> packFrames(gpu::Context& context, const Packing& packing,
                                    std::span<const Frame> frames) {
    std::vector<gpu::Buffer> buffers;
    gpu::Commands commands(context);
    for (const Frame& frame : frames) {
        buffers.push_back(context.allocate(packing.size));
        for (const Element& element : packing.elements) {
            record(commands, shaders::picture_pack, packing, element, element.stride, buffers.back(), frame);
        }
    }
    commands.run();
    return buffers;
}

gpu::BatchPlan packingPlan(uint64_t bytesPerFrame, uint64_t workingBytes) {
    // Enough that a submission costs little beside the transfers.
    constexpr uint64_t batchBytes = 32 << 20;
    return {.items = std::clamp<uint64_t>(batchBytes / bytesPerFrame, 1, 64),
            .bytesPerItem = workingBytes,
            .threads = 4};
}

}  // namespace vulcine
