#version 460
#extension GL_GOOGLE_include_directive : require

// A lane sizes one component of a High Quality slice. A survey has a row of the grid for every four indices.

#include "kernels/prelude.glsl"

layout(constant_id = 0) const bool surveying = false;
const uint layersInJob = 3;

#include "codecs/vc2/targets.glsl"

#include "codecs/vc2/measuring.glsl"

layout(local_size_x = sliceLanes) in;

// One slice from each of so many equal runs, scattered so that they do not line up in columns.
uint surveyedSlice(uint number) {
    const uint first = number * args.sliceCount / surveyedSlices();
    const uint end = (number + 1) * args.sliceCount / surveyedSlices();
    return first + (number * 0x9E3779B1 >> 16) % (end - first);
}

void survey() {
    if (gl_GlobalInvocationID.x >= surveyedSlices()) return;
    const uint first = windowSize * gl_WorkGroupID.y;
    const uvec4 bits =
        measurePart(surveyedSlice(gl_GlobalInvocationID.x), ownLayer(), first * surveySpacing, surveySpacing);
    [[unroll]] for (uint i = 0; i < windowSize; ++i) atomicAdd(TARGET.surveyedBytes[first + i], bits[i] / 8);
}

void measure() {
    if (ownSlice() >= args.sliceCount || TARGET.windowState == windowIsSettled) return;
    const uvec4 bits = measurePart(ownSlice(), ownLayer(), TARGET.firstIndex, 1);
    Quads(TARGET.measurements).at[measurementIndex(ownSlice(), ownLayer())] = bits;
    if (bits.x > TARGET.longest) atomicMax(TARGET.longest, bits.x);
}

void main() {
    if (surveying) {
        survey();
    } else {
        measure();
    }
}
