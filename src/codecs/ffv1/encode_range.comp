#version 460
#extension GL_GOOGLE_include_directive : require

// Range-codes one step of symbols, an invocation to each slice.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"

#include "codecs/ffv1/slice_writer.glsl"
#include "codecs/ffv1/symbols.glsl"

const uint largestExponent = differenceBits - 1;

#include "codecs/ffv1/range_encoder.glsl"

// Symbols are fetched two ahead and their states one ahead, so that coding hides the wait for both.
void encodeSymbols(Lines symbols, uint count, Contexts contexts) {
    int symbol = symbols.at[0];
    int next = symbols.at[lineIndex(min(1, count - 1))];
    states = contexts.at[symbolContext(symbol)];
    for (uint index = 0; index < count; ++index) {
        reserveDigits(longestSymbol, index);
        const int afterNext = symbols.at[lineIndex(min(index + 2, count - 1))];
        const Context nextStates = contexts.at[symbolContext(next)];

        codeSymbol(symbolDifference(symbol), true);
        storeStates(contexts, symbolContext(symbol), symbolDifference(symbol));

        if (symbolContext(next) != symbolContext(symbol)) states = nextStates;
        symbol = next;
        next = afterNext;
    }
}

void main() {
    loadTransitions();
    barrier();

    uint index;
    if (!coderSlice(index)) return;
    const Slice slice = Slices(args.slices).at[index];
    resumeWriter(slice);
    resumeRange(slice.coder.low, slice.coder.range);

    const Area area = stepArea(slice);
    uint codedPlanes = 0;
    for (uint plane = 0; plane < args.planeCount; ++plane)
        codedPlanes += min(bitsOf(slice, args.firstPlane + plane), 1);
    const uint count = (endRow(area) - args.firstRow) * codedPlanes * area.width;
    if (count > 0) encodeSymbols(linesOf(index), count, Contexts(slice.states));

    if ((args.flags & lastStep) != 0) {
        finishRange();
        finishSlice(index);
    } else {
        suspendRange(index);
    }
}
