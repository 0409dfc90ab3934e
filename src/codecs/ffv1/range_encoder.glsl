// The inverse of RFC 9043, 3.8.1.1. Low is the last 16 of the writer's bits. Needs slice_writer.glsl.

uint range;

void startRange() {
    range = 0xFF00;
    writer.count = 16;
}

void startSymbol() {
    while (writer.count >= 32) emitHalf(writer);
}

// The writer holds 56 bits and a carry, and each call of codeBit may add 8.
void reserveThree() {
    if (writer.count > 32) startSymbol();
}

bool codeBit(uint state, bool bit) {
    const uint ones = range * state >> 8;
    const uint zeros = range - ones;
    range = bit ? ones : zeros;

    const uint shift = range < 256 ? 8 : 0;
    writer.bits = (writer.bits + (bit ? zeros : 0)) << shift;
    writer.count += shift;
    range <<= shift;
    return bit;
}

// 3.8.1.1.1: ends in Sentinel mode. Rounding Low up to a whole byte makes its last one needless.
void finishRange() {
    startSymbol();
    codeBit(sentinelState, false);
    writer.bits = (writer.bits + 0xFF) >> 8;
    writer.count -= 8;
    writeBits(writer, 0, 0);
}

#include "codecs/ffv1/range_symbol.glsl"
