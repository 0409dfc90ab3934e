#pragma once

// The remap tables of version 4: see remap.h.

#include <span>
#include <vector>

#include "codecs/ffv1/steps.hpp"
#include "vulcine/frame.hpp"

namespace vulcine::ffv1 {

/// The remap tables of a batch. For a stream that is not of floats it holds nothing.
class Remapping {
public:
    enum class Direction { Decode, Encode };

    /// Gives each slice the memory for its tables. Those of a picture must lie together.
    Remapping(gpu::Context& context, const Parameters& parameters, std::span<Slice> slices,
              Direction direction);

    /// The device memory that each frame takes.
    static uint64_t bytesPerFrame(const Parameters& parameters, uint32_t width, uint32_t height,
                                  Direction direction);

    /// Records the clearing of that memory, which comes first.
    void clear(gpu::Commands& commands) const;

    /// For the encoder: records the making of the tables. Returns the pictures of ranks to code instead.
    Address rank(gpu::Commands& commands, std::span<const Frame> frames, Address table,
                 Address pictures) const;

    /// Codes the tables, which follow the slices' headers, and waits.
    void code(gpu::Commands& commands, const Steps& steps) const;

private:
    /// For the slices of one picture.
    struct Workspace {
        gpu::Buffer states;
        gpu::Buffer keys;  ///< Their tables, and for the encoder the spare room.
    };

    gpu::Context& context_;
    const Parameters& parameters_;
    Direction direction_;
    uint32_t sliceCount_;
    uint32_t largestRoom_ = 0;
    uint64_t tableBytes_ = 0;  ///< Of the picture whose tables take the most.
    std::vector<Workspace> workspaces_;
};

}  // namespace vulcine::ffv1
