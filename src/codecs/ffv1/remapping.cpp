#include "codecs/ffv1/remapping.hpp"

#include <algorithm>
#include <bit>

#include "codecs/ffv1/decode_remap.comp.hpp"
#include "codecs/ffv1/distinct.comp.hpp"
#include "codecs/ffv1/encode_remap.comp.hpp"
#include "codecs/ffv1/rank.comp.hpp"
#include "codecs/ffv1/remap.h"
#include "codecs/ffv1/sort_groups.comp.hpp"
#include "codecs/ffv1/sort_merge.comp.hpp"
#include "picture/picture.h"
#include "util/math.hpp"

namespace vulcine::ffv1 {
namespace {

constexpr uint64_t stateBytes = roundUp(sizeof(RemapState), 32);

}  // namespace

Remapping::Remapping(gpu::Context& context, const Parameters& parameters, std::span<Slice> slices,
                     Direction direction)
    : context_(context), parameters_(parameters), direction_(direction), sliceCount_(slices.size()) {
    if (!parameters.format.isFloat()) return;
    for (auto first = slices.begin(); first != slices.end();) {
        const auto end = std::find_if(first, slices.end(),
                                      [&](const Slice& slice) { return slice.picture != first->picture; });
        uint64_t bytes = 0;
        for (Slice& slice : std::span(first, end)) {
            // The encoder sorts all of a slice's samples. A table holds no value twice.
            slice.valueRoom = slice.width * slice.height;
            if (direction == Direction::Decode && parameters.format.half)
                slice.valueRoom = std::min(slice.valueRoom, 1U << 16);
            largestRoom_ = std::max(largestRoom_, slice.valueRoom);
            slice.values = bytes;
            bytes += uint64_t{slice.valueRoom} * parameters.codedPlanes() * sizeof(uint32_t);
        }
        tableBytes_ = std::max(tableBytes_, bytes);
        Workspace& workspace = workspaces_.emplace_back();
        workspace.states = context.allocate((end - first) * stateBytes);
        workspace.keys = context.allocate(direction == Direction::Encode ? 2 * bytes : bytes);
        for (Address state = workspace.states.address(); first != end; ++first, state += stateBytes) {
            first->remap = state;
            first->values += workspace.keys.address();
        }
    }
}

uint64_t Remapping::bytesPerFrame(const Parameters& parameters, uint32_t width, uint32_t height,
                                  Direction direction) {
    if (!parameters.format.isFloat()) return 0;
    const uint64_t keyBytes = uint64_t{width} * height * parameters.codedPlanes() * sizeof(uint32_t);
    return parameters.cells() * stateBytes + (direction == Direction::Encode ? 2 : 1) * keyBytes;
}

void Remapping::clear(gpu::Commands& commands) const {
    for (const Workspace& workspace : workspaces_) commands.fill(workspace.states, 0);
    commands.barrier();
}

Address Remapping::rank(gpu::Commands& commands, std::span<const Frame> frames, Address table,
                        Address pictures) const {
    // Once the tables are made, the spare room is free for the ranks.
    std::vector<Picture> ranks(frames.size());
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        const uint32_t stride = frames[frame].width * sizeof(uint32_t);
        for (uint32_t plane = 0; plane < parameters_.codedPlanes(); ++plane) {
            ranks[frame].planes[plane] = workspaces_[frame].keys.address() + tableBytes_ +
                                         uint64_t{plane} * stride * frames[frame].height;
            ranks[frame].strides[plane] = stride;
        }
    }
    const uint32_t groups = divideUp(largestRoom_, keysPerGroup);
    const uint32_t merges = std::countr_zero(std::bit_ceil(groups));
    SortArguments arguments{.slices = table,
                            .pictures = pictures,
                            .ranks = commands.upload(ranks).address(),
                            .spare = tableBytes_,
                            .listCount = sliceCount_ * parameters_.codedPlanes(),
                            .planeCount = parameters_.codedPlanes(),
                            .groupsPerList = groups,
                            .depth = parameters_.format.depth,
                            .runLength = keysPerGroup,
                            .inSpare = (merges + 1) % 2};
    const auto pass = [&](const gpu::Shader& shader, uint64_t groupsPerList) {
        commands.dispatch(shader, arguments, gpu::Grid::linear(arguments.listCount * groupsPerList));
        // A pass over a whole batch is long enough for a submission of its own.
        commands.run();
    };
    pass(shaders::ffv1_sort_groups, groups);
    for (; arguments.runLength < largestRoom_; arguments.runLength *= 2, arguments.inSpare ^= 1) {
        pass(shaders::ffv1_sort_merge, groups);
    }
    pass(shaders::ffv1_distinct, 1);
    pass(shaders::ffv1_rank, groups);
    return arguments.ranks;
}

void Remapping::code(gpu::Commands& commands, const Steps& steps) const {
    if (workspaces_.empty()) return;
    const gpu::Kernel kernel(
        direction_ == Direction::Encode ? shaders::ffv1_encode_remap : shaders::ffv1_decode_remap,
        steps.coderConstants());
    const gpu::Buffer flag = context_.allocate(sizeof(uint32_t), gpu::Memory::Pinned);
    Step step = steps.common();
    step.unfinished = flag.address();
    for (uint32_t& unfinished = flag.as<uint32_t>()[0] = 1; std::exchange(unfinished, 0) != 0;) {
        commands.barrier();
        commands.dispatch(kernel, step, steps.coderGrid());
        commands.run();
    }
}

}  // namespace vulcine::ffv1
