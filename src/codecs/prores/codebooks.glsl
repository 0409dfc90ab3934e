// The adaptive codes of 7.1.1 and the fixed ones of 7.1.2.

#include "kernels/rice_golomb.glsl"

const uint firstDcCodebook = EXP_GOLOMB_CODEBOOK(5);

// What precedes the first symbols of a part.
const int initialDcDifference = 3;
const uint initialRun = 4;
const uint initialLevelSymbol = 1;

// Table 9.
uint dcCodebook(int previousDifference) {
    const int size = abs(previousDifference);
    if (size == 0) return EXP_GOLOMB_CODEBOOK(0);
    if (size == 1) return EXP_GOLOMB_CODEBOOK(1);
    return size == 2 ? CODEBOOK(1, 2, 3) : EXP_GOLOMB_CODEBOOK(3);
}

// Table 10.
const uint runContexts = 16;
uint runCodebook(uint previousRun) {
    if (previousRun < 2) return CODEBOOK(2, 0, 1);
    if (previousRun < 4) return CODEBOOK(1, 0, 1);
    if (previousRun < 5) return EXP_GOLOMB_CODEBOOK(0);
    if (previousRun < 9) return CODEBOOK(1, 1, 2);
    return previousRun < 15 ? EXP_GOLOMB_CODEBOOK(1) : EXP_GOLOMB_CODEBOOK(2);
}

// Table 11. A level's symbol is its magnitude less one.
const uint levelContexts = 9;
uint levelCodebook(uint previousSymbol) {
    if (previousSymbol == 0) return CODEBOOK(2, 0, 2);
    if (previousSymbol == 1) return CODEBOOK(1, 0, 1);
    if (previousSymbol == 2) return CODEBOOK(2, 0, 1);
    if (previousSymbol == 3) return EXP_GOLOMB_CODEBOOK(0);
    return previousSymbol < 8 ? EXP_GOLOMB_CODEBOOK(1) : EXP_GOLOMB_CODEBOOK(2);
}

// Table 8.
uint symbolOf(int value) {
    return value << 1 ^ value >> 31;
}

int valueOf(uint symbol) {
    return int(symbol >> 1 ^ -(symbol & 1));
}

// Tables 13 and 14: the bits for the magnitude of a small difference of alpha.
uint smallAlphaBits(uint alphaBits) {
    return alphaBits == 16 ? 6 : 3;
}

// Table 12: the bits for a short run of alpha and for a long one.
const uint shortRunBits = 4;
const uint longRunBits = 11;

// 7.5.2.
uint scaleAlpha(uint alpha, uint fromBits, uint toBits) {
    const uint opaque = (1u << fromBits) - 1;
    return fromBits == toBits ? alpha : (alpha * ((1u << toBits) - 1) + opaque / 2) / opaque;
}
