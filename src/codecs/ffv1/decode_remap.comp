#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4: decodes the remap tables of slices, an invocation to each.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"
#include "codecs/ffv1/remap_state.glsl"

#include "codecs/ffv1/range_decoder.glsl"

const uint largestExponent = 31;

#include "codecs/ffv1/range_symbol.glsl"
#include "codecs/ffv1/remap_tables.glsl"

uint givenSymbol() {
    return 0;
}

void reserveSymbol(uint turn) {
    reserveBytes(longestSymbol, turn);
}

void addKey(uint key) {
    keysOf(slice, progress.plane).at[progress.entries] = key;
}

void main() {
    loadTransitions();
    barrier();

    uint index;
    if (!coderSlice(index) || !resumeTables(index)) return;
    resumeRange(slice);
    walkTables(index);

    // RFC 9043, 3.8.1.1.1: Golomb-Rice codes start after a sentinel, at the last byte read.
    const bool switches =
        progress.phase == finished && (args.flags & golombSamples) != 0 && (slice.flags & rawSamples) == 0;
    if (switches) {
        reserveBytes(1, 1);
        codeBit(sentinelState, false);
    }
    suspendRange(index);
    if (switches) --Slices(args.slices).at[index].coder.position;
}
