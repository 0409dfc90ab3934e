#version 460
#extension GL_GOOGLE_include_directive : require

// Decodes one step of range-coded slices, an invocation to each.

#include "kernels/prelude.glsl"

layout(local_size_x_id = 0) in;

#include "codecs/ffv1/slices.glsl"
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

// Lanes that fetch at the same sample wait only once, so they do it before any of them is likely to run out.
layout(constant_id = 3) const uint fetchInterval = 32;

void startLine() {}

int decodeDifference(Address address, uint firstContext, uint context, uint x, uint width) {
    Quads contexts = Quads(address + firstContext * rangeContextBytes);
    setStates(contexts.at[2 * context], contexts.at[2 * context + 1]);
    if (x % fetchInterval == 0 || !hasBytes(longestSymbol)) loadStretch();
    const int difference = codeSymbol(0, true);
    storeStates(contexts, context, difference);
    return difference;
}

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
