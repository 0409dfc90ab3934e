#version 460
#extension GL_GOOGLE_include_directive : require

// Writes each part of every slice into its room. The grid is slices by parts.

#include "kernels/prelude.glsl"

#include "codecs/prores/encode_coefficients.glsl"

void main() {
    const uint slice = gl_WorkGroupID.x * encodingLanes * triedRungs + gl_LocalInvocationIndex;
    const uint part = gl_WorkGroupID.y;
    fillTables(part);
    if (slice < args.sliceCount) codePart(slice, part, Allotments(JOB.allotments).at[slice].rung, noLimit);
}
