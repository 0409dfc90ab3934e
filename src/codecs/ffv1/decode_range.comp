#version 460
#extension GL_GOOGLE_include_directive : require

// Decodes one step of range-coded slices, an invocation to each.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"

#include "kernels/byte_reader.glsl"

#include "codecs/ffv1/sample_model.glsl"

const uint largestExponent = 16;

uint low;
uint range;

// RFC 9043, 3.8.1.1
bool codeBit(uint state, bool ignored) {
    const uint nextByte = peekByte();
    const uint ones = range * state >> 8;
    const uint zeros = range - ones;
    const bool bit = low >= zeros;
    low = min(low, low - zeros);
    range = bit ? ones : zeros;

    const uint shift = range < 256 ? 8 : 0;
    low = unpack32(pack64(uvec2(nextByte << 24, low)) << shift).y;
    range <<= shift;
    skipBytes(shift / 8);
    return bit;
}

#include "codecs/ffv1/range_symbol.glsl"

void startLine() {}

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
    Slices slices = Slices(args.slices);
    const Slice slice = slices.at[index];
    openBytes(slice.bytes, slice.size, slice.coder.position);
    low = slice.coder.low;
    range = slice.coder.range;

    decodeLines(index, slice);

    slices.at[index].coder.low = low;
    slices.at[index].coder.range = range;
    slices.at[index].coder.position = bytesRead();
}
