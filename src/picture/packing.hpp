#pragma once

// How a picture lies in a run of bytes, and the kernels that move it to and from a frame's planes.
// Raw layouts and DPX are both described this way.

#include <span>
#include <vector>

#include "gpu/batch_queue.hpp"
#include "gpu/commands.hpp"
#include "vulcine/frame.hpp"

namespace vulcine {

/// How a row stores its *datums*, the samples in the order in which they come.
/// A row is read as little-endian 32-bit words, after any byte swap.
struct Storage {
    uint32_t pitch = 8;      ///< Bits from one datum to the next: 8, 10, 12, 16 or 32.
    uint32_t shift = 0;      ///< Unused bits below the datum, or below the three of a filled word.
    uint32_t swapBytes = 1;  ///< Bytes are reversed in groups of this many: 1, 2 or 4.
    bool filled = false;     ///< A word holds three 10-bit datums. Otherwise datums may straddle words.
    bool highFirst = false;  ///< The first datum of a filled word is in its high bits.

    /// One datum in each 1, 2 or 4 bytes, in the low bits.
    static Storage plain(const PixelFormat& format, bool bigEndian);

    /// The bytes that hold so many datums. Those of 10 and 12 bits take whole words.
    uint64_t bytesFor(uint64_t datums) const;

    /// Whether so many datums of 10 or 12 bits leave room in their last word.
    bool endsWithinWord(uint64_t datums) const;
};

/// Rows that interleave some of a picture's planes.
struct Element {
    /// A slot that belongs to no plane. It is ignored when read, and written as 0.
    static constexpr uint32_t filler = 4;

    /// The plane of each datum in the group that repeats along a row. A plane may come twice.
    std::vector<uint32_t> slots;
    uint64_t offset = 0;  ///< Of the first row, in bytes.
    uint64_t stride = 0;  ///< Bytes from one row to the next.

    /// In whole groups, so 4:2:2 of odd width has a spare luma datum.
    uint32_t datumsPerRow(const PixelFormat& format, uint32_t width) const;
    uint32_t rowCount(const PixelFormat& format, uint32_t height) const;
};

struct Packing {
    Storage storage;
    std::vector<Element> elements;
    uint64_t size = 0;      ///< Bytes, up to the end of the last row.
    bool bottomUp = false;  ///< The last row of the picture comes first.
    /// Each row starts with the datum after the last one's, even within a word, and `stride` is unused.
    /// Only for a pitch of 10 or 12.
    bool continuous = false;

    /// Whether the kernels know this storage, and the rows of such a picture end within `size`.
    bool holds(const PixelFormat& format, uint32_t width, uint32_t height) const;
};

/// Records the filling of `frame` from the first `packing.size` bytes of `packed`.
/// Bits beyond the format's depth are dropped.
void recordUnpack(gpu::Commands& commands, const Packing& packing, const gpu::Buffer& packed,
                  const Frame& frame);

/// Records the filling of all of `packed`, which has `packing.size` bytes or more, in whole words.
/// Bits that hold no sample are 0.
void recordPack(gpu::Commands& commands, const Packing& packing, const Frame& frame,
                const gpu::Buffer& packed);

/// For rows that follow one another: packs each frame into a new device buffer, and waits.
/// Bits that hold no sample are 0.
std::vector<gpu::Buffer> packFrames(gpu::Context& context, const Packing& packing,
                                    std::span<const Frame> frames);

/// Batches for a codec that only packs or unpacks: one big frame at a time, or many small ones.
gpu::BatchPlan packingPlan(uint64_t bytesPerFrame, uint64_t workingBytes);

}  // namespace vulcine
