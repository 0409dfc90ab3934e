#pragma once

// How both directions lay slices over the device and cut their serial work into steps.

#include <span>
#include <vector>

#include "codecs/ffv1/ffv1.h"
#include "codecs/ffv1/parameters.hpp"
#include "gpu/batch_queue.hpp"
#include "gpu/commands.hpp"

namespace vulcine::ffv1 {

/// The tables of a stream, in device memory.
struct DeviceTables {
    DeviceTables(gpu::Context& context, const Parameters& parameters);

    gpu::Buffer transitions;
    gpu::Buffer quantization;
    gpu::Buffer crc;
    gpu::Buffer initialStates;  ///< Null where they are all the default.
};

/// The batch that gives every lane of the device a slice, and the memory of a frame's `lines`.
gpu::BatchPlan planBatches(const gpu::Context& context, const Parameters& parameters, uint32_t width,
                           uint32_t height);

/// The steps that code a table of slices side by side.
class Steps {
public:
    /// `slices` is the host's copy of the table at `table`. `history` is the rows that a step needs from
    /// the one before.
    Steps(gpu::Context& context, const Parameters& parameters, const DeviceTables& tables,
          std::span<const Slice> slices, Address table, Address pictures, uint32_t history);

    /// Calls `record` for each step and waits for them all. It submits often, so that no submission is long.
    void run(gpu::Commands& commands, const std::function<void(const Step&)>& record) const;

    /// What all steps have in common.
    const Step& common() const { return common_; }

    /// For the shaders that give a slice to an invocation: the constants of coder_lanes.glsl.
    std::vector<uint32_t> coderConstants() const { return {groupSize_, spread_, groupSize_ / spread_}; }
    gpu::Grid coderGrid() const;

    /// For the shaders that work by tiles.
    gpu::Grid tileGrid() const;

private:
    const Parameters& parameters_;
    uint32_t groupSize_ = 1;
    uint32_t spread_ = 1;
    uint32_t tallest_ = 0;
    Step common_{};
    gpu::Buffer lines_;
};

/// The constants of frame_access.glsl.
std::vector<uint32_t> frameConstants(const Parameters& parameters, uint32_t sampleBytes);

}  // namespace vulcine::ffv1
