#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup fills a hole, each column with a line from the sample above it to the one below.

#include "kernels/prelude.glsl"

#include "picture/conceal.h"
#include "picture/samples.glsl"

layout(local_size_x = 64) in;

ARGUMENTS(ConcealArguments);
ARRAY_VIEW(Holes, Hole, 8);

uint sampleAt(Hole hole, uint x, uint y) {
    return loadSample(rowAddress(hole.plane, hole.stride, y), x, args.sampleBytes);
}

void fillColumn(Hole hole, uint x) {
    uint above = hole.top > 0 ? sampleAt(hole, x, hole.top - 1) : hole.blank;
    const uint below = hole.bottom < hole.rows ? sampleAt(hole, x, hole.bottom) : above;
    if (hole.top == 0) above = below;
    const uint span = hole.bottom - hole.top + 1;
    for (uint step = 1; step < span; ++step) {
        const uint value = (above * (span - step) + below * step + span / 2) / span;
        storeSample(rowAddress(hole.plane, hole.stride, hole.top + step - 1), x, args.sampleBytes, value);
    }
}

void main() {
    if (linearGroup() >= args.count) return;
    const Hole hole = Holes(args.holes).at[linearGroup()];
    for (uint x = hole.left + gl_LocalInvocationIndex; x < hole.right; x += gl_WorkGroupSize.x) {
        fillColumn(hole, x);
    }
}
