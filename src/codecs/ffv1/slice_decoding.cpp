#include "codecs/ffv1/slice_decoding.hpp"

#include <algorithm>

#include "codecs/ffv1/decode_golomb.comp.hpp"
#include "codecs/ffv1/decode_range.comp.hpp"
#include "codecs/ffv1/decode_raw.comp.hpp"
#include "codecs/ffv1/prepare.comp.hpp"
#include "codecs/ffv1/remapping.hpp"
#include "codecs/ffv1/store.comp.hpp"

namespace vulcine::ffv1 {
namespace {

/// One for each way in which the slices are coded.
std::vector<gpu::Kernel> coderKernels(const Parameters& parameters, std::span<const Slice> slices,
                                      const Steps& steps) {
    const bool large = std::ranges::any_of(setsOf(parameters, slices), &QuantizationSet::isLarge);
    gpu::Kernel coder(
        parameters.coder == Coder::Golomb ? shaders::ffv1_decode_golomb : shaders::ffv1_decode_range,
        steps.coderConstants());
    coder.constants.push_back(parameters.sets.size());
    coder.constants.push_back(large ? contextInputs : 3);
    // The largest exponent of a difference. Ranks of 32-bit floats can pass 16 bits.
    coder.constants.push_back(parameters.format.depth == 32 ? 30 : 16);

    std::vector<gpu::Kernel> kernels{coder};
    if (std::ranges::any_of(slices, [](const Slice& slice) { return (slice.flags & rawSamples) != 0; })) {
        kernels.emplace_back(shaders::ffv1_decode_raw, steps.coderConstants());
    }
    return kernels;
}

}  // namespace

gpu::Buffer decodeSlices(gpu::Context& context, const Parameters& parameters, const DeviceTables& tables,
                         std::vector<Slice> slices, const std::vector<Picture>& pictures) {
    gpu::Commands commands(context);
    const Remapping remapping(context, parameters, slices, Remapping::Direction::Decode);
    remapping.clear(commands);
    const gpu::Buffer table = commands.upload(slices);
    const Steps steps(context, parameters, tables, slices, table.address(),
                      commands.upload(pictures).address(), 2);

    const PrepareArguments prepare{.slices = table.address(),
                                   .initialStates = tables.initialStates ? tables.initialStates.address() : 0,
                                   .crcTables = parameters.sliceCrcs ? tables.crc.address() : 0,
                                   .sliceCount = static_cast<uint32_t>(slices.size()),
                                   .contextPlanes = parameters.contextPlanes(),
                                   .initialContexts = parameters.mostContexts(),
                                   .golomb = parameters.coder == Coder::Golomb ? 1U : 0U,
                                   .crcPrefix = parameters.crcPrefix};
    commands.dispatch(shaders::ffv1_prepare, prepare, gpu::Grid::linear(slices.size()));
    remapping.code(commands, steps);

    const std::vector<gpu::Kernel> coders = coderKernels(parameters, slices, steps);
    gpu::Kernel store(shaders::ffv1_store, frameConstants(parameters, parameters.format.bytesPerSample()));
    store.constants.push_back(parameters.format.isFloat() ? 1 : 0);
    gpu::Buffer results;
    steps.run(commands, [&](const Step& step) {
        commands.barrier();
        for (const gpu::Kernel& coder : coders) commands.dispatch(coder, step, steps.coderGrid());
        commands.barrier();
        commands.dispatch(store, step, steps.tileGrid());
        if ((step.flags & lastStep) != 0) results = commands.download(table);
    });
    return results;
}

// RFC 9043, 3.8.1.1.1: the range decoder reads one byte ahead, or none until it takes the sentinel.
// In Closed mode both bytes of Low can be the zeros past the end, which is believed where a CRC holds.
// 4.5: versions 0 and 1 may have bytes to spare.
const char* faultOf(const Slice& slice, const Parameters& parameters) {
    if ((slice.flags & crcMismatch) != 0) return "CRC mismatch";
    if ((slice.flags & invalidRemap) != 0) return "its table of floats is invalid";
    const bool golomb = parameters.coder == Coder::Golomb && (slice.flags & rawSamples) == 0;
    const uint32_t read = slice.coder.position + (slice.coder.bitCount > 0 ? 1 : 0);
    const bool sliced = parameters.version >= 3;
    const uint32_t ahead = golomb ? 0 : sliced && !parameters.sliceCrcs ? 1 : 2;
    const bool endsRightly = read <= slice.size + ahead && (!sliced || read >= slice.size);
    return endsRightly ? nullptr : "its samples do not end where its data does";
}

std::vector<const QuantizationSet*> setsOf(const Parameters& parameters, std::span<const Slice> slices) {
    uint32_t used = 0;
    for (const Slice& slice : slices) {
        for (uint32_t plane = 0; plane < parameters.contextPlanes(); ++plane)
            used |= 1U << (slice.sets >> 8 * plane & 255);
    }
    std::vector<const QuantizationSet*> sets;
    for (size_t set = 0; set < parameters.sets.size(); ++set) {
        if ((used >> set & 1) != 0) sets.push_back(&parameters.sets[set]);
    }
    return sets;
}

}  // namespace vulcine::ffv1
