// The inverse of RFC 9043, 3.8.1.1. Needs slice_writer.glsl, `largestExponent`, and the lanes of
// coder_lanes.glsl.
//
// Bytes that leave Low wait in shared memory as digits, each with its carry in a ninth bit. Coding a bit
// then needs no branch, and a subgroup settles its carries now and then, all lanes at once.

const uint mostDigits = 2 * largestExponent + 32;

// An odd number of words, which puts neighbouring invocations in different banks.
const uint digitPitch = mostDigits | 2;

shared uint16_t digits[laneCount * digitPitch];

uint low;
uint range;
uint nextDigit;

uint firstDigit() {
    return ownLane() * digitPitch;
}

void resumeRange(uint savedLow, uint savedRange) {
    low = savedLow;
    range = savedRange;
    nextDigit = firstDigit();
}

void flushDigits() {
    uint digit = firstDigit();
    for (; digit + 1 < nextDigit; digit += 2) {
        writeBits(writer, 16, (uint(digits[digit]) << 8) + uint(digits[digit + 1]));
    }
    if (digit < nextDigit) writeBits(writer, 8, uint(digits[digit]));
    nextDigit = firstDigit();
}

bool lacksRoom(uint count) {
    return nextDigit > firstDigit() + mostDigits - count;
}

// As reserveBytes in byte_reader.glsl.
void reserveDigits(uint count, uint turn) {
    if (turn % 8 == 0 || lacksRoom(count)) {
        if (subgroupAny(lacksRoom(count + 14))) flushDigits();
    }
}

bool codeBit(uint state, bool bit) {
    const uint ones = range * state >> 8;
    const uint zeros = range - ones;
    low += bit ? zeros : 0;
    range = bit ? ones : zeros;

    digits[nextDigit] = uint16_t(low >> 8);
    const bool narrow = range < 256;
    const uint shift = narrow ? 8 : 0;
    low = narrow ? (low & 255) << 8 : low;
    range <<= shift;
    nextDigit += shift / 8;
    return bit;
}

// 3.8.1.1.1: ends in Sentinel mode. Rounding Low up to a whole byte makes its last one needless.
void finishRange() {
    flushDigits();
    codeBit(sentinelState, false);
    digits[nextDigit++] = uint16_t((low + 0xFF) >> 8);
    flushDigits();
}

void suspendRange(uint index) {
    flushDigits();
    suspendWriter(index, low, range, 0);
}

#include "codecs/ffv1/range_symbol.glsl"
