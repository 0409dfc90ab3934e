#version 460
#extension GL_GOOGLE_include_directive : require

// Makes RGB of a mosaic with the 5x5 linear filters of Malvar, He and Cutler (2004). A workgroup balances
// its part of the mosaic into shared memory, and each invocation then makes two pixels.

#include "kernels/prelude.glsl"
#include "picture/demosaic.h"
#include "picture/fixed_point.glsl"
#include "picture/samples.glsl"

layout(local_size_x = demosaicGroupWidth / 2, local_size_y = demosaicGroupHeight) in;

layout(constant_id = 0) const uint rendering = renderSamples;

ARGUMENTS(DemosaicArguments);

const int reach = 2;
const uint patchWidth = demosaicGroupWidth + 2 * reach;
const uint patchHeight = demosaicGroupHeight + 2 * reach;
const int filterBits = 4;
const int interpolatedFraction = balancedFraction + filterBits;

shared int balanced[patchHeight][patchWidth];

ivec2 patchOrigin() {
    return ivec2(gl_WorkGroupID.xy * uvec2(demosaicGroupWidth, demosaicGroupHeight)) +
           ivec2(args.left, args.top) - reach;
}

// For each axis, whether a position of the mosaic is out of line with the red samples.
bvec2 offRed(ivec2 position) {
    return bvec2((uvec2(position) ^ uvec2(args.redPlace, args.redPlace >> 1)) & 1);
}

// Mirroring about the outermost samples keeps the pattern. All colours clip together, so that what was too
// bright for the sensor comes out white.
int loadBalanced(ivec2 position) {
    const ivec2 last = ivec2(args.mosaicWidth, args.mosaicHeight) - 1;
    const ivec2 inside = min(abs(last - abs(last - abs(position))), last);
    const int value = int(loadSample(rowAddress(args.mosaic, args.mosaicStride, inside.y), inside.x, 2));
    const bvec2 off = offRed(position);
    const int factor = off.x != off.y ? args.balance[1] : off.x ? args.balance[2] : args.balance[0];
    const int64_t one = 1l << balancedFraction;
    return int(clamp(int64_t(value - args.black) * factor >> balanceFraction, -one, one));
}

// The sum of the samples at `offset` to either side.
int pairAt(ivec2 centre, ivec2 offset) {
    return balanced[centre.y - offset.y][centre.x - offset.x] +
           balanced[centre.y + offset.y][centre.x + offset.x];
}

ivec3 interpolate(ivec2 centre) {
    const int own = balanced[centre.y][centre.x];
    const ivec2 near = ivec2(pairAt(centre, ivec2(1, 0)), pairAt(centre, ivec2(0, 1)));
    const ivec2 far = ivec2(pairAt(centre, ivec2(2, 0)), pairAt(centre, ivec2(0, 2)));
    const int corners = pairAt(centre, ivec2(1, 1)) + pairAt(centre, ivec2(1, -1));
    const bvec2 off = offRed(patchOrigin() + centre);
    if (off.x != off.y) {
        // The colour of the neighbours in this row, and that of those in this column.
        const ivec2 others = 10 * own + 8 * near - 2 * far + far.yx - 2 * corners;
        return off.x ? ivec3(others.x, 16 * own, others.y) : ivec3(others.y, 16 * own, others.x);
    }
    const int green = 8 * own + 4 * (near.x + near.y) - 2 * (far.x + far.y);
    const int opposite = 12 * own + 4 * corners - 3 * (far.x + far.y);
    return off.x ? ivec3(opposite, green, 16 * own) : ivec3(16 * own, green, opposite);
}

uint toneOf(uint light) {
    const int shift = max(findMSB(light) - toneStepBits, 0);
    const uint entry = (shift << toneStepBits) + (light >> shift);
    const uint below = Halves(args.tones).at[entry];
    const uint rise = uint(Halves(args.tones).at[entry + 1]) - below;
    return below + (rise * (light & (1u << shift) - 1) + (1u << shift >> 1) >> shift);
}

uint render(ivec3 camera, uint color) {
    if (rendering == renderSamples) {
        const int dropped = interpolatedFraction - 16;
        return clamp(camera[color] + (1 << dropped - 1) >> dropped, 0, 65535);
    }
    int64_t light = 0;
    [[unroll]] for (uint i = 0; i < 3; ++i) {
        light += int64_t(min(camera[i], 1 << interpolatedFraction)) * args.matrix[3 * color + i];
    }
    const int fraction = interpolatedFraction + matrixFraction;
    if (rendering == renderLight) return fixedToFloat(light, fraction);
    return toneOf(uint(clamp(light >> fraction - lightFraction, 0l, (1l << toneLightBits) - 1)));
}

void main() {
    for (uint i = gl_LocalInvocationIndex; i < patchWidth * patchHeight;
         i += gl_WorkGroupSize.x * gl_WorkGroupSize.y) {
        const ivec2 place = ivec2(i % patchWidth, i / patchWidth);
        balanced[place.y][place.x] = loadBalanced(patchOrigin() + place);
    }
    barrier();

    const uvec2 pair = gl_GlobalInvocationID.xy;
    if (2 * pair.x >= args.width || pair.y >= args.height) return;
    const ivec2 centre = ivec2(gl_LocalInvocationID.xy) * ivec2(2, 1) + reach;
    const ivec3 first = interpolate(centre);
    const ivec3 second = interpolate(centre + ivec2(1, 0));
    [[unroll]] for (uint color = 0; color < 3; ++color) {
        const Address row = rowAddress(args.targets[color], args.targetStride, pair.y);
        const uvec2 samples = uvec2(render(first, color), render(second, color));
        if (rendering == renderLight) {
            Pairs(row).at[pair.x] = samples;
        } else {
            Words(row).at[pair.x] = samples.x | samples.y << 16;
        }
    }
}
