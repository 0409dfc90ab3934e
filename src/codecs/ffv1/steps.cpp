#include "codecs/ffv1/steps.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/memory_pool.hpp"
#include "gpu/transfer.hpp"
#include "kernels/crc.hpp"
#include "util/math.hpp"

namespace vulcine::ffv1 {
namespace {

/// A step is about this many samples of each slice, or a row if that is more. Every step waits for its
/// slowest slice, so where there are few slices and memory to spare, steps are longer.
constexpr uint64_t shortStep = 4096;
constexpr uint64_t longStep = 32768;

/// A submission ends after this many samples of each slice, which take a GPU about a tenth of a second.
constexpr uint32_t submissionSamples = 65536;

uint32_t planesPerStep(const Parameters& parameters) {
    return parameters.isTransformed() ? parameters.codedPlanes() : 1;
}

uint32_t rowsPerStep(const Parameters& parameters, uint32_t width, uint32_t height, uint32_t samples) {
    const uint32_t most = std::max(samples / (width * planesPerStep(parameters)), 1U);
    return divideUp(height, divideUp(height, most));
}

bool isCpu(const gpu::Context& context) {
    return context.info().kind == DeviceInfo::Kind::Cpu;
}

/// A lane that shares its subgroup waits for the slowest symbol among them, so few slices are spread
/// over as many subgroups as the device can keep busy.
uint32_t lanesPerSubgroup(const gpu::Context& context, uint32_t slices) {
    const uint32_t subgroups = context.concurrentSubgroups();
    if (!isCpu(context) && slices <= 2 * subgroups) return 1;
    return std::min(std::bit_ceil(divideUp(slices, subgroups)), context.info().subgroupSize);
}

template <class T>
gpu::Buffer toDevice(gpu::Context& context, std::span<const T> values) {
    const Bytes bytes(values.size_bytes());
    std::memcpy(bytes.data(), values.data(), bytes.size());
    gpu::Buffer buffer = context.allocate(bytes.size());
    gpu::upload(context, bytes, buffer);
    return buffer;
}

}  // namespace

DeviceTables::DeviceTables(gpu::Context& context, const Parameters& parameters)
    : crc(toDevice(context, std::span(&crcTables(), 1))) {
    std::vector<std::array<uint8_t, 2>> successors;
    for (uint32_t state = 0; state < 256; ++state) {
        successors.push_back(
            {parameters.transitions.next(state, false), parameters.transitions.next(state, true)});
    }
    transitions = toDevice<std::array<uint8_t, 2>>(context, successors);

    std::vector<std::array<int16_t, 256>> tables;
    for (uint32_t input = 0; input < contextInputs; ++input) {
        for (const QuantizationSet& set : parameters.sets) tables.push_back(set.table(input));
    }
    quantization = toDevice<std::array<int16_t, 256>>(context, tables);

    const auto hasStates = [](const QuantizationSet& set) { return !set.initialStates.empty(); };
    if (parameters.coder == Coder::Golomb || std::ranges::none_of(parameters.sets, hasStates)) return;
    std::vector<States> states(parameters.sets.size() * parameters.mostContexts());
    for (size_t set = 0; set < parameters.sets.size(); ++set) {
        std::ranges::copy(parameters.sets[set].initialStates, &states[set * parameters.mostContexts()]);
    }
    initialStates = toDevice<States>(context, states);
}

gpu::BatchPlan planBatches(const gpu::Context& context, const Parameters& parameters, uint32_t width,
                           uint32_t height) {
    constexpr uint64_t fewestPixels = 2 << 20;
    constexpr uint64_t mostFrames = 2048;
    // Only the frames of different chains run side by side. FFmpeg writes a key frame in 12.
    const uint64_t chainLength = parameters.intra ? 1 : 12;
    // More lanes hide more waiting, unless their contexts then crowd each other out of the cache.
    const auto isSmall = [](const QuantizationSet& set) { return set.contextCount() <= 64; };
    const uint64_t lanes = uint64_t{context.concurrentSubgroups()} * context.info().subgroupSize *
                           (isCpu(context) || std::ranges::any_of(parameters.sets, isSmall) ? 2 : 1);
    const uint64_t frames =
        std::max(lanes / parameters.cells(), divideUp(fewestPixels, uint64_t{width} * height));

    const uint32_t sliceWidth = divideUp(width, parameters.columns);
    const uint32_t rows =
        rowsPerStep(parameters, sliceWidth, divideUp(height, parameters.rows), shortStep) + 2;
    const uint64_t lineBytes = uint64_t{sliceWidth} * planesPerStep(parameters) * rows * sizeof(int32_t);
    return {.items = std::min(frames * chainLength, mostFrames),
            .bytesPerItem = (lineBytes + sizeof(Slice)) * parameters.cells()};
}

Steps::Steps(gpu::Context& context, const Parameters& parameters, const DeviceTables& tables,
             std::span<const Slice> slices, Address table, Address pictures, uint32_t history)
    : parameters_(parameters) {
    uint32_t widest = 1;
    for (const Slice& slice : slices) {
        widest = std::max(widest, slice.width >> parameters.shiftX(0));
        tallest_ = std::max(tallest_, slice.height);
    }
    const uint32_t lanes = lanesPerSubgroup(context, slices.size());
    const uint32_t subgroup = context.info().subgroupSize;
    spread_ = subgroup / lanes;
    // A workgroup shares its tables, and with them must fit 32 KB of shared memory.
    groupSize_ = isCpu(context) || spread_ > 1 ? subgroup
                                               : std::max(subgroup, parameters.sets.size() <= 4 ? 128U : 64U);
    const uint64_t spare = std::min<uint64_t>(context.pool(gpu::Memory::Device).budget() / 128, 128 << 20);
    const uint64_t samples = std::clamp(spare / sizeof(int32_t) / slices.size(), shortStep, longStep);
    const uint32_t rows = rowsPerStep(parameters, widest, tallest_ >> parameters.shiftY(0),
                                      isCpu(context) ? shortStep : samples);
    const uint32_t sliceWords = (rows + history) * planesPerStep(parameters) * widest;
    lines_ = context.allocate(roundUp(slices.size(), lanes) * sliceWords * sizeof(int32_t));

    common_ = {.slices = table,
               .pictures = pictures,
               .lines = lines_.address(),
               .transitions = tables.transitions.address(),
               .quantization = tables.quantization.address(),
               .sliceCount = static_cast<uint32_t>(slices.size()),
               .lanesLog2 = static_cast<uint32_t>(std::countr_zero(lanes)),
               .sliceWords = sliceWords,
               .pitch = widest,
               .ringRows = rows + history,
               .rowCount = rows,
               .planeCount = planesPerStep(parameters),
               .depth = parameters.format.depth,
               .flags = parameters.stepFlags(),
               .framePlanes = parameters.codedPlanes(),
               .contextPlanes = parameters.isBayer() ? 0x01010200U : 0x02010100U};
}

void Steps::run(gpu::Commands& commands, const std::function<void(const Step&)>& record) const {
    Step step = common_;
    uint32_t unsubmitted = 0;
    for (; step.firstPlane < step.framePlanes; step.firstPlane += step.planeCount) {
        step.shiftX = parameters_.shiftX(step.firstPlane);
        step.shiftY = parameters_.shiftY(step.firstPlane);
        const uint32_t height = divideUp(tallest_, 1U << step.shiftY);
        const bool lastPlanes = step.firstPlane + step.planeCount == step.framePlanes;
        for (step.firstRow = 0; step.firstRow < height; step.firstRow += step.rowCount) {
            if (lastPlanes && step.firstRow + step.rowCount >= height) step.flags |= lastStep;
            record(step);
            unsubmitted += step.sliceWords;
            if (unsubmitted >= submissionSamples) {
                commands.run();
                unsubmitted = 0;
            }
        }
    }
    commands.run();
}

gpu::Grid Steps::coderGrid() const {
    return gpu::Grid::linear(divideUp(uint64_t{common_.sliceCount} * spread_, groupSize_));
}

gpu::Grid Steps::tileGrid() const {
    return gpu::Grid::linear(uint64_t{divideUp(common_.sliceCount, tileSlices)} *
                             divideUp(common_.pitch, tileColumns));
}

std::vector<uint32_t> frameConstants(const Parameters& parameters, uint32_t sampleBytes) {
    return {sampleBytes, planesPerStep(parameters), 1U << parameters.shiftX(0)};
}

}  // namespace vulcine::ffv1
