#version 460
#extension GL_GOOGLE_include_directive : require

// Decodes one step of range-coded slices, an invocation to each.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"

#include "codecs/ffv1/sample_model.glsl"

#include "codecs/ffv1/range_decoder.glsl"

layout(constant_id = 5) const uint largestExponent = 16;

#include "codecs/ffv1/range_symbol.glsl"

void startLine(uint bits) {}

int decodeDifference(Address planeStates, uint context, uint x, uint width) {
    states = Contexts(planeStates).at[context];
    reserveBytes(longestSymbol, x);
    const int difference = codeSymbol(0, true);
    storeStates(Contexts(planeStates), context, difference);
    return difference;
}

const uint contextBytes = rangeContextBytes;

#include "codecs/ffv1/decode_lines.glsl"

void main() {
    loadTransitions();
    loadQuantization();
    barrier();

    uint index;
    if (!coderSlice(index)) return;
    const Slice slice = Slices(args.slices).at[index];
    if ((slice.flags & rawSamples) != 0) return;
    resumeRange(slice);
    decodeLines(index, slice);
    suspendRange(index);
}
