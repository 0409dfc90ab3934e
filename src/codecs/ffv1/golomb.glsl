// The adaptive part of Golomb-Rice coding (RFC 9043, 3.8.2), for both directions.

uint sampleBits;  // 3.8: in the line being coded.

// 3.8.2.1.1: a prefix of this many zeros is the escape.
const uint escapePrefix = 12;

// 3.8.2.2.1: the table log2_run.
uint runBits(uint runIndex) {
    return runIndex < 16 ? runIndex / 4 : runIndex < 24 ? runIndex / 2 - 4 : runIndex - 16;
}

// 3.8.2.4
struct GolombState {
    uint errorSum;
    int count;
    int bias;
    int drift;
};

GolombState unpackState(uvec2 words) {
    const int small = int(words.y);
    return GolombState(words.x, small & 255, bitfieldExtract(small, 8, 8), small >> 16);
}

uvec2 packState(GolombState state) {
    return uvec2(state.errorSum, state.count | (state.bias & 255) << 8 | state.drift << 16);
}

// The least k for which count * 2^k reaches error_sum. Only damage takes it past the bits of a sample.
uint suffixBits(GolombState state) {
    const int k = max(findMSB(state.errorSum) - findMSB(state.count), 0);
    return min(uint(k) + (uint(state.count) << k < state.errorSum ? 1 : 0), sampleBits);
}

// Between a value and its code, in either direction.
int mirrorByDrift(GolombState state, int value) {
    return 2 * state.drift < -state.count ? -1 - value : value;
}

void updateState(inout GolombState state, int value) {
    state.errorSum += abs(value);
    state.drift += value;
    if (state.count == 128) {
        state.count >>= 1;
        state.drift >>= 1;
        state.errorSum >>= 1;
    }
    ++state.count;
    if (state.drift <= -state.count) {
        state.bias = max(state.bias - 1, -128);
        state.drift = max(state.drift + state.count, 1 - state.count);
    } else if (state.drift > 0) {
        state.bias = min(state.bias + 1, 127);
        state.drift = min(state.drift - state.count, 0);
    }
}
