#version 460
#extension GL_GOOGLE_include_directive : require

// Replaces one buffer by its exclusive or with another, and sets a flag unless that is all zero.

#include "kernels/prelude.glsl"
#include "picture/difference.h"

layout(local_size_x = differenceGroupSize) in;

ARGUMENTS(DifferenceArguments);

void main() {
    uint64_t offset = 16 * (uint64_t(linearGroup()) * differenceGroupSize + gl_LocalInvocationIndex);
    if (offset >= args.size) return;
    uvec4 difference = Quads(args.changed + offset).at[0] ^ Quads(args.other + offset).at[0];
    Quads(args.changed + offset).at[0] = difference;
    if (difference != uvec4(0) && Words(args.flag).at[0] == 0) atomicOr(Words(args.flag).at[0], 1);
}
