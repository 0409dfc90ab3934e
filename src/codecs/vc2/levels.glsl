// 15.4: the filters, and the subbands of the level that a dispatch works on.

const uint layersInJob = 3;

#include "codecs/vc2/jobs.glsl"
#include "kernels/lifting.glsl"
#include "picture/samples.glsl"

layout(constant_id = 0) const uint horizontalWavelet = 0;
layout(constant_id = 1) const uint verticalWavelet = 0;
layout(constant_id = 2) const int horizontalMargin = 4;  // In pairs, and a multiple of runPairs.
layout(constant_id = 3) const int verticalMargin = 2;
layout(constant_id = 4) const uint sampleBytes = 2;  // 0 unless the level is the finest, which has the frame.

#define COMPONENT GEOMETRY.components[ownLayer()]

const bool splitsAcross = horizontalWavelet != noWavelet;
const bool splitsDown = verticalWavelet != noWavelet;
const int levelShift =
    int(splitsAcross && horizontalWavelet != haarWithoutShift && horizontalWavelet != fidelity);

// What one invocation filters of a row.
const int runPairs = 4;

// 15.4.4.3, in the order of synthesis.
LiftingStep stepOf(uint wavelet, uint number) {
    const int parity = int(number % 2);
    const int sign = 2 * parity - 1;
    if (wavelet == haarWithoutShift || wavelet == haarWithShift)
        return LiftingStep(parity, sign, 1 - parity, ivec4(0));
    if (wavelet == fidelity) {
        return number == 0 ? LiftingStep(1, 1, 8, ivec4(81, -25, 10, -2))
                           : LiftingStep(0, -1, 8, ivec4(161, -46, 21, -8));
    }
    if (wavelet == daubechies97)
        return LiftingStep(parity, number < 2 ? -1 : 1, 12,
                           ivec4(ivec4(1817, 3616, 217, 6497)[number], 0, 0, 0));
    if (wavelet == deslauriersDubuc137 || (wavelet == deslauriersDubuc97 && number == 1))
        return LiftingStep(parity, sign, 5 - parity, ivec4(9, -1, 0, 0));
    return LiftingStep(parity, sign, 2 - parity, ivec4(1, 0, 0, 0));
}

void synthesizeWindow(uint wavelet, WindowShape shape) {
    if (wavelet == noWavelet) return;
    lift(shape, stepOf(wavelet, 0), 1);
    lift(shape, stepOf(wavelet, 1), 1);
    if (wavelet != daubechies97) return;
    lift(shape, stepOf(wavelet, 2), 1);
    lift(shape, stepOf(wavelet, 3), 1);
}

void analyzeWindow(uint wavelet, WindowShape shape) {
    if (wavelet == noWavelet) return;
    if (wavelet == daubechies97) {
        lift(shape, stepOf(wavelet, 3), -1);
        lift(shape, stepOf(wavelet, 2), -1);
    }
    lift(shape, stepOf(wavelet, 1), -1);
    lift(shape, stepOf(wavelet, 0), -1);
}

// 15.4.3: the subband of the samples that have these parities.
Subband subbandOf(int parityAcross, int parityDown) {
    const int orientation = (splitsAcross ? parityAcross : 0) + (splitsDown ? 2 * parityDown : 0);
    if (orientation == 0) return COMPONENT.lows[args.level];
    return COMPONENT.coded[args.firstHigh + orientation - 1];
}

// Where in its subband a sample of a pair lies.
int placeOf(int pair, int parity, bool splits) {
    return splits ? pair : 2 * pair + parity;
}

// The size of the level with its subbands interleaved.
ivec2 pairsOf(Subband whole) {
    return ivec2(whole.width + 1, whole.height + 1) / 2;
}
