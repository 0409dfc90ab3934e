#version 460
#extension GL_GOOGLE_include_directive : require

// Finds the size and error of every slice on each rung that is tried. The grid is slices by parts.

#include "kernels/prelude.glsl"

#include "codecs/prores/encode_coefficients.glsl"

void main() {
    if (JOB.windowState == windowSettled) return;
    const uint slice = gl_GlobalInvocationID.x;
    const uint part = gl_WorkGroupID.y;
    const uint rung = gl_LocalInvocationID.y;
    fillTables(part);
    if (slice >= args.sliceCount) return;
    const uint mostBits = rung < windowRungs ? noLimit : JOB.window == 0 ? 0 : 8 * cheapSliceBytes();
    const Measurement measurement = codePart(slice, part, triedRung(JOB.window, rung), mostBits);
    Measurements(JOB.measurements).at[measurementIndex(slice, part, rung)] = measurement;
}
