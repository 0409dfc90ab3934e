// Reading and writing the samples of a frame. `sampleBytes` is 1, 2 or 4, and should be a
// specialisation constant. Floats travel as their bits.

#include "picture/picture.h"

Address rowAddress(Address plane, uint stride, uint y) {
    return plane + uint64_t(y) * stride;
}

uint loadSample(Address row, uint x, uint sampleBytes) {
    if (sampleBytes == 1) return uint(Bytes(row).at[x]);
    if (sampleBytes == 2) return uint(Halves(row).at[x]);
    return Words(row).at[x];
}

void storeSample(Address row, uint x, uint sampleBytes, uint value) {
    if (sampleBytes == 1) {
        Bytes(row).at[x] = uint8_t(value);
    } else if (sampleBytes == 2) {
        Halves(row).at[x] = uint16_t(value);
    } else {
        Words(row).at[x] = value;
    }
}

// Writes 1, 2, 4 or 8 two-byte samples at once. `x` is a multiple of `count`, which should be a constant.
// Rows are padded, so it is enough that the first is within the picture.
void storeHalves(Address row, uint x, uint count, uint samples[8]) {
    uvec4 words;
    [[unroll]] for (uint i = 0; i < 4; ++i) words[i] = samples[2 * i] | samples[2 * i + 1] << 16;
    if (count == 8) Quads(row).at[x / 8] = words;
    if (count == 4) Pairs(row).at[x / 4] = words.xy;
    if (count == 2) Words(row).at[x / 2] = words.x;
    if (count == 1) Halves(row).at[x] = uint16_t(samples[0]);
}

// Reads eight samples of one or two bytes from `x`, a multiple of 8. Those past `width` repeat the last.
void loadEight(Address row, uint x, uint width, uint sampleBytes, out uint samples[8]) {
    if (x + 8 > width) {
        [[unroll]] for (uint i = 0; i < 8; ++i) samples[i] =
            loadSample(row, min(x + i, width - 1), sampleBytes);
    } else if (sampleBytes == 1) {
        const uvec2 words = Pairs(row).at[x / 8];
        [[unroll]] for (uint i = 0; i < 8; ++i) samples[i] = words[i / 4] >> 8 * (i % 4) & 0xFF;
    } else {
        const uvec4 words = Quads(row).at[x / 8];
        [[unroll]] for (uint i = 0; i < 8; ++i) samples[i] = words[i / 2] >> 16 * (i % 2) & 0xFFFF;
    }
}
