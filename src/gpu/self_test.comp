#version 460
#extension GL_GOOGLE_include_directive : require

// One long loop. Mesa 22's lavapipe silently ends a shader's loops after 65,535 iterations in all.

#include "kernels/prelude.glsl"

#include "gpu/self_test.h"

layout(local_size_x = 1) in;
ARGUMENTS(SelfTestArguments);

void main() {
    uint value = args.seed;
    [[dont_unroll]] for (uint round = 0; round < args.rounds; ++round) value = value * selfTestFactor ^ round;
    Words(args.result).at[0] = value;
}
