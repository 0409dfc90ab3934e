#include "picture/packing.hpp"

#include <algorithm>

#include "picture/pack.comp.hpp"
#include "picture/pack_continuous.comp.hpp"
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

uint32_t runBytes(const Storage& storage, const Element& element, const PixelFormat& format) {
    const uint32_t slotCount = element.slots.size();
    return storage.bytesFor(groupsPerRun(storage, slotCount, format.bytesPerSample()) * slotCount);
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

gpu::Kernel kernelFor(const gpu::Shader& shader, const Packing& packing, const Element& element,
                      const Channels& channels, const PixelFormat& format) {
    const Storage& storage = packing.storage;
    const uint32_t slotCount = element.slots.size();
    return {shader,
            {storage.pitch, storage.filled, packing.continuous, format.bytesPerSample(),
             groupsPerRun(storage, slotCount, format.bytesPerSample()),
             runBytes(storage, element, format) / 4, slotCount, static_cast<uint32_t>(channels.planes.size()),
             channels.slotChannels, channels.secondSlots, channels.doubleChannels}};
}

void record(gpu::Commands& commands, const gpu::Shader& shader, const Packing& packing,
            const Element& element, uint32_t rowBytes, const gpu::Buffer& packed, const Frame& frame) {
    const Channels channels(element);
    PackingArguments arguments = argumentsFor(packing, element, channels, packed, frame);
    arguments.rowBytes = rowBytes;
    commands.dispatch(
        kernelFor(shader, packing, element, channels, frame.format), arguments,
        {divideUp(rowBytes, runBytes(packing.storage, element, frame.format) * packingGroupRuns),
         divideUp(arguments.rowCount, packingGroupRows)});
}

void recordContinuousPack(gpu::Commands& commands, const Packing& packing, const Element& element,
                          const gpu::Buffer& packed, const Frame& frame) {
    const Channels channels(element);
    const PackingArguments arguments = argumentsFor(packing, element, channels, packed, frame);
    const uint64_t words = packing.storage.bytesFor(uint64_t{arguments.rowDatums} * arguments.rowCount) / 4;
    commands.dispatch(kernelFor(shaders::picture_pack_continuous, packing, element, channels, frame.format),
                      arguments, gpu::Grid::linear(divideUp(words, packingGroupRuns * packingGroupRows)));
}

bool isKnown(const Storage& storage, const PixelFormat& format) {
    const bool wordWise = storage.pitch == 10 || storage.pitch == 12;
    const bool suitsDepth =
        wordWise ? storage.pitch == format.depth : storage.pitch == 8 * format.bytesPerSample();
    const uint32_t spareBits = storage.filled ? 2 : storage.pitch - format.depth;
    return suitsDepth && storage.shift <= spareBits && (!storage.filled || storage.pitch == 10) &&
           (storage.swapBytes == 1 || storage.swapBytes == 2 || storage.swapBytes == 4);
}

/// Whether a group names planes of one height, and each as often as its width needs.
bool isKnown(const Element& element, const PixelFormat& format) {
    constexpr size_t mostSlots = 6;
    if (element.slots.empty() || element.slots.size() > mostSlots) return false;
    const uint32_t first = firstPlane(element);
    const auto pixels = [&](uint32_t plane) {
        return std::ranges::count(element.slots, plane) << format.shiftX(plane);
    };
    return std::ranges::all_of(element.slots, [&](uint32_t plane) {
        return plane < format.planeCount() && std::ranges::count(element.slots, plane) <= 2 &&
               pixels(plane) == pixels(first) && format.shiftY(plane) == format.shiftY(first);
    });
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

bool Packing::holds(const PixelFormat& format, uint32_t width, uint32_t height) const {
    if (!isKnown(storage, format) || (continuous && storage.pitch % 8 == 0)) return false;
    return std::ranges::all_of(elements, [&](const Element& element) {
        if (!isKnown(element, format) || element.offset > size) return false;
        if (runBytes(storage, element, format) > 4 * maxRunWords) return false;
        const uint64_t room = size - element.offset;
        const uint64_t datums = element.datumsPerRow(format, width);
        const uint64_t rows = element.rowCount(format, height);
        if (continuous) return element.offset % 4 == 0 && storage.bytesFor(datums * rows) <= room;
        const uint64_t rowBytes = storage.bytesFor(datums);
        return rowBytes <= room && (rows == 1 || element.stride <= (room - rowBytes) / (rows - 1));
    });
}

void recordPack(gpu::Commands& commands, const Packing& packing, const Frame& frame,
                const gpu::Buffer& packed) {
    commands.fill(packed, 0);
    commands.barrier();
    for (const Element& element : packing.elements) {
        if (packing.continuous) {
            recordContinuousPack(commands, packing, element, packed, frame);
        } else {
            const uint32_t rowBytes =
                packing.storage.bytesFor(element.datumsPerRow(frame.format, frame.width));
            record(commands, shaders::picture_pack, packing, element, rowBytes, packed, frame);
        }
    }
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
