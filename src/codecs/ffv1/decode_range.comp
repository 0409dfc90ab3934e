#version 460
#extension GL_GOOGLE_include_directive : require

// Decodes one step of range-coded slices, an invocation to each.

#include "kernels/prelude.glsl"

layout(local_size_x_id = 0) in;

#include "codecs/ffv1/slices.glsl"
#include "kernels/bit_reader.glsl"

#include "codecs/ffv1/sample_model.glsl"

BitReader reader;
uint low;
uint range;

void startSymbol() {
    refill(reader);
}

void reserveThree() {
    if (reader.used > 40) advanceWord(reader);
}

// RFC 9043, 3.8.1.1
bool codeBit(uint state, bool ignored) {
    const uint ones = range * state >> 8;
    const uint zeros = range - ones;
    const bool bit = low >= zeros;
    low = bit ? low - zeros : low;
    range = bit ? ones : zeros;

    const bool narrow = range < 256;
    low = narrow ? low << 8 | peekBits(reader) >> 24 : low;
    range = narrow ? range << 8 : range;
    reader.used += narrow ? 8 : 0;
    return bit;
}

#include "codecs/ffv1/range_symbol.glsl"

void startLine() {}

int decodeDifference(Address address, uint firstContext, uint context, uint samplesLeft) {
    Quads contexts = Quads(address + firstContext * rangeContextBytes);
    setStates(contexts.at[2 * context], contexts.at[2 * context + 1]);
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
    reader = openBits(slice.bytes, slice.size, slice.coder.position, 0);
    low = uint(slice.coder.low);
    range = slice.coder.range;

    decodeLines(index, slice);

    slices.at[index].coder.low = low;
    slices.at[index].coder.range = range;
    slices.at[index].coder.position = readPosition(reader).x;
}
