#version 460
#extension GL_GOOGLE_include_directive : require

// Finds the size and error of every slice on each rung of the window. The grid is slices by parts.

#include "kernels/prelude.glsl"

#include "codecs/prores/encode_coefficients.glsl"

void main() {
    if (JOB.windowState == windowSettled) return;
    const uint slice = gl_GlobalInvocationID.x;
    const uint part = gl_WorkGroupID.y;
    const uint rung = gl_LocalInvocationID.y;
    fillTables(part);
    if (slice >= args.sliceCount) return;
    const Measurement measurement = codePart(slice, part, JOB.window + rung);
    Measurements(JOB.measurements).at[measurementIndex(slice, part, rung)] = measurement;
}
