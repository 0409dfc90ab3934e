// Wavelet lifting in registers. An invocation loads a window of a row or column, as pairs of an even and an
// odd sample, and applies every step of a filter to it. The core of the window then holds the result, if its
// margins are as wide as the filter reaches. What the core does not depend on is optimised away.

const int longestWindow = 24;

int window[2][longestWindow];  // By parity, then pair.

struct WindowShape {
    int core;  // This and the next count pairs, and must be constants.
    int margin;
    int first;  // The pairs of the window in which the signal starts and ends. The core starts between them.
    int last;
};

// Adds a weighted sum of its neighbours to each sample of one parity. It must be a constant.
struct LiftingStep {
    int parity;
    int sign;
    int shift;      // The sum is rounded, with halves going up.
    ivec4 weights;  // From the nearest neighbours outwards, on both sides. Zeros mean the sample's partner.
};

// The window whose core starts at pair `start` of a signal of `pairs`.
WindowShape shapeWindow(int core, int margin, int start, int pairs) {
    return WindowShape(core, margin, margin - start, margin - start + pairs - 1);
}

int lengthOf(WindowShape shape) {
    return shape.core + 2 * shape.margin;
}

// Beyond the ends of the signal, repeats its outermost sample of a parity. For steps with one weight that is
// the same as mirroring.
void extendWindow(WindowShape shape, int parity) {
    if (shape.first <= 0 && shape.last >= lengthOf(shape) - 1) return;
    [[unroll]] for (int i = shape.margin - 1; i >= 0; --i) {
        window[parity][i] = i < shape.first ? window[parity][i + 1] : window[parity][i];
    }
    [[unroll]] for (int i = shape.margin + 1; i < lengthOf(shape); ++i) {
        window[parity][i] = i > shape.last ? window[parity][i - 1] : window[parity][i];
    }
}

int sumOfNeighbours(WindowShape shape, LiftingStep step, int pair) {
    const int other = 1 - step.parity;
    const int rounding = 1 << step.shift >> 1;
    if (step.weights.x == 0) return window[other][pair] + rounding >> step.shift;
    ivec4 sums;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        sums[i] = window[other][max(pair - other - i, 0)] +
                  window[other][min(pair + step.parity + i, lengthOf(shape) - 1)];
    }
    // Fine weights would leave too few of 32 bits for the samples.
    if (step.shift >= 8) {
        const i64vec4 terms = i64vec4(sums) * step.weights;
        return int(terms.x + terms.y + terms.z + terms.w + rounding >> step.shift);
    }
    const ivec4 terms = sums * step.weights;
    return terms.x + terms.y + terms.z + terms.w + rounding >> step.shift;
}

// A `direction` of -1 undoes what 1 does. The window must have been extended, and stays so.
void lift(WindowShape shape, LiftingStep step, int direction) {
    [[unroll]] for (int pair = 0; pair < lengthOf(shape); ++pair) {
        window[step.parity][pair] += direction * step.sign * sumOfNeighbours(shape, step, pair);
    }
    extendWindow(shape, step.parity);
}
