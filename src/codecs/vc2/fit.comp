#version 460
#extension GL_GOOGLE_include_directive : require

// A lane finds the finest index at which a Low Delay slice fits its bytes. Each round of the search leaves a
// fifth of the indices. With no budget, it finds how large the slices must be to lose nothing.
// Once the DC coefficients have been predicted at those indices, it runs again to size the chroma.

#include "kernels/prelude.glsl"

layout(constant_id = 0) const bool sizingChroma = false;
const uint layersInJob = 1;

#include "codecs/vc2/targets.glsl"

#include "codecs/vc2/measuring.glsl"

layout(local_size_x = sliceLanes) in;

uint findIndex(uint slice) {
    const bool lossless = TARGET.budget == unlimitedBudget;
    const uint room = lossless ? ~0u : lowDelayBitsOf(TARGET.sizing, slice).codes;
    uint index = 0;
    uvec4 bits;
    [[dont_unroll]] for (uint spacing = lossless ? 1 : 25; spacing > 0; spacing /= 5) {
        bits = uvec4(0);
        [[dont_unroll]] for (uint part = 0; part < 2; ++part) {
            bits += measurePart(slice, part, index + spacing - 1, spacing);
        }
        const uvec4 over = uvec4(greaterThan(bits, uvec4(room)));
        index += spacing * (over.x + over.y + over.z + over.w);
    }
    if (lossless) atomicMax(TARGET.longest, bits.x);
    return index;
}

void main() {
    const uint slice = ownSlice();
    if (slice >= args.sliceCount) return;
    Allotments allotments = Allotments(TARGET.allotments);
    if (sizingChroma) {
        allotments.at[slice].extent = measurePart(slice, 1, allotments.at[slice].header, 0).x;
    } else {
        allotments.at[slice].header = findIndex(slice);
    }
}
