#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4: encodes the remap tables of slices, an invocation to each.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"
#include "codecs/ffv1/remap_state.glsl"
#include "codecs/ffv1/slice_writer.glsl"

const uint largestExponent = 31;

#include "codecs/ffv1/range_encoder.glsl"
#include "codecs/ffv1/remap_tables.glsl"

// The multiplier of the keys from `key` on: the least gap in its segment.
uint multiplierAt(uint64_t key) {
    const uint segment = segmentOf(key);
    return segment < progress.segments
               ? Remap(slice.remap).state.multipliers[gapIndex(progress.plane, segment)]
               : 1;
}

// How many multipliers lie between two keys, to the nearest, less the one that every entry implies.
uint stepsSkipped(uint from, uint key, uint multiplier) {
    if (multiplier == 1) return key - from;
    const uint gap = key - from + 1;
    return max(gap / multiplier + (gap % multiplier >= (multiplier + 1) / 2 ? 1 : 0), 1) - 1;
}

// How many keys from the next one on skip no step.
uint countOnes(Words keys, uint count) {
    uint from = uint(progress.nextKey);
    uint multiplier = progress.multiplier;
    uint entry = progress.entries;
    for (; entry < count && stepsSkipped(from, keys.at[entry], multiplier) == 0; ++entry) {
        from = keys.at[entry] + 1;
        multiplier = multiplierAt(from);
    }
    return entry - progress.entries;
}

// After the last key comes one that lies out of range.
uint givenSymbol() {
    if (progress.phase == segmentsPhase) return args.depth == 32 ? encoderSegments : 0;
    if (progress.phase == multiplierPhase) return multiplierAt(progress.nextKey);

    Words keys = keysOf(slice, progress.plane);
    const uint count = Remap(slice.remap).state.counts[progress.plane];
    const uint from = uint(progress.nextKey);
    if (progress.phase == runPhase && progress.inOnes != 0) return countOnes(keys, count);
    if (progress.entries == count) {
        return progress.phase == deltaPhase ? 0 : uint((1ul << args.depth) - from) / progress.multiplier;
    }
    const uint key = keys.at[progress.entries];
    return progress.phase == deltaPhase ? key - from + 1 - progress.multiplier
                                        : stepsSkipped(from, key, progress.multiplier);
}

void reserveSymbol(uint turn) {
    reserveDigits(longestSymbol, turn);
}

void addKey(uint key) {}

void main() {
    loadTransitions();
    barrier();

    uint index;
    if (!coderSlice(index) || !resumeTables(index)) return;
    resumeWriter(slice);
    resumeRange(slice.coder.low, slice.coder.range);
    walkTables(index);
    suspendRange(index);
}
