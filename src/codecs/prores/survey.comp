#version 460
#extension GL_GOOGLE_include_directive : require

// Adds up the sizes of a few slices on every other rung. The grid is slices by parts and rungs.

#include "kernels/prelude.glsl"

#include "codecs/prores/encode_coefficients.glsl"

void main() {
    const uint part = gl_WorkGroupID.y % colorParts;
    const uint number = gl_WorkGroupID.y / colorParts * triedRungs + gl_LocalInvocationID.y;
    fillTables(part);
    if (gl_GlobalInvocationID.x >= args.surveyCount || number >= surveyedRungs) return;
    const uint slice = surveyedSlice(gl_GlobalInvocationID.x, args.surveyCount, args.sliceCount);
    atomicAdd(JOB.surveyBytes[number], codePart(slice, part, 2 * number, noLimit).bytes);
}
