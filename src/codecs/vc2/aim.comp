#version 460
#extension GL_GOOGLE_include_directive : require

// One lane centres a picture's window on the index at which its survey meets the budget.

#include "kernels/prelude.glsl"

const uint layersInJob = 1;

#include "codecs/vc2/targets.glsl"

layout(local_size_x = 1) in;

// About what a slice spends on its header and on rounding up its lengths.
const uint overheadBytes = 9;

void main() {
    const uint share = uint(uint64_t(TARGET.budget) * surveyedSlices() / args.sliceCount);
    const uint budget = share - min(share, overheadBytes * surveyedSlices());
    uint fitting = 0;
    while (fitting < surveyedIndices - 1 && TARGET.surveyedBytes[fitting] > budget) ++fitting;
    if (fitting == 0) return;
    const uint over = TARGET.surveyedBytes[fitting - 1];
    const uint under = min(TARGET.surveyedBytes[fitting], budget);
    const uint lastOver = surveySpacing * (fitting - 1) + surveySpacing * (over - budget) / (over - under);
    TARGET.firstIndex = max(lastOver, 1) - 1;
}
