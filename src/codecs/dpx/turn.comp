#version 460
#extension GL_GOOGLE_include_directive : require

// Sets upright a plane whose lines run right to left, or are columns.

#include "kernels/prelude.glsl"

#include "codecs/dpx/turn.h"
#include "picture/samples.glsl"

layout(local_size_x = turnTile, local_size_y = turnTile / 2) in;
layout(constant_id = 0) const uint sampleBytes = 1;

ARGUMENTS(TurnArguments);

void copySample(uint x, uint y) {
    if (x >= args.width || y >= args.height) return;
    bool transposed = args.transposed != 0;
    uint line = transposed ? x : y;
    uint position = transposed ? y : x;
    if (args.mirrored != 0) position = (transposed ? args.height : args.width) - 1 - position;
    uint value = loadSample(rowAddress(args.stored, args.storedStride, line), position, sampleBytes);
    storeSample(rowAddress(args.upright, args.uprightStride, y), x, sampleBytes, value);
}

void main() {
    copySample(gl_GlobalInvocationID.x, 2 * gl_GlobalInvocationID.y);
    copySample(gl_GlobalInvocationID.x, 2 * gl_GlobalInvocationID.y + 1);
}
