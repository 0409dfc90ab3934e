#version 460
#extension GL_GOOGLE_include_directive : require

// Scales one plane. A workgroup makes a tile: it filters a strip of the source's columns down into shared
// memory, and that across, for as many strips as the tile draws on. Frames are read and written in quads
// of 16 bytes, which the alignment of their rows allows.

#include "kernels/prelude.glsl"
#include "picture/samples.glsl"
#include "picture/scale.h"

layout(local_size_x = scaleTileWidth) in;

layout(constant_id = 0) const uint sampleBytes = 1;
layout(constant_id = 1) const uint depth = 8;
layout(constant_id = 2) const bool isHalf = false;

#include "picture/scale_sums.glsl"

ARGUMENTS(ScaleArguments);
ARRAY_VIEW(Windows, ScaleWindow, 8);

const uint sampleBits = 8 * sampleBytes;
const uint samplesPerWord = 4 / sampleBytes;
const uint samplesPerQuad = 16 / sampleBytes;
const uint mostSamplesPerQuad = 16;

// One strip is enough to halve a picture, or a little more.
const uint stripWidth = 320;
const uint banks = 32;
shared uint strip[scaleTileHeight][stripWidth + stripWidth / banks];

// Skipping a word now and then keeps invocations that are 2, 4, 8 or 16 columns apart in different banks.
uint placeOf(uint column) {
    return column + column / banks;
}

ScaleWindow windowOf(ScaleAxis axis, uint target) {
    return Windows(axis.windows).at[target];
}

int weightOf(ScaleAxis axis, uint target, uint tap) {
    return int(Words(axis.weights).at[tap * axis.targetCount + target]);
}

// Filters the source's quads at `sourceQuad` for the target's row `y`, into the strip at `row` and `column`.
void filterQuadDown(uint sourceQuad, uint y, uint row, uint column) {
    Sum sums[mostSamplesPerQuad];
    [[unroll]] for (uint i = 0; i < samplesPerQuad; ++i) sums[i] = emptySum;

    const ScaleWindow window = windowOf(args.down, y);
    Address source = rowAddress(args.source, args.sourceStride, window.first);
    for (uint tap = 0; tap < window.taps; ++tap) {
        const uvec4 quad = Quads(source).at[sourceQuad];
        const int weight = weightOf(args.down, y, tap);
        [[unroll]] for (uint i = 0; i < samplesPerQuad; ++i) {
            const uint bits = quad[i / samplesPerWord] >> (i % samplesPerWord * sampleBits);
            addSample(sums[i], bits & (~0u >> (32 - sampleBits)), weight);
        }
        source += args.down.step * args.sourceStride;
    }
    [[unroll]] for (uint i = 0; i < samplesPerQuad; ++i) strip[row][placeOf(column) + i] = valueOf(sums[i]);
}

// Fills the strip from the source's columns `start` up to `end`.
void filterDown(uint start, uint end, uint top, uint rows) {
    const uint quads = divideUp(end - start, samplesPerQuad);
    for (uint item = gl_LocalInvocationID.x; item < quads * rows; item += scaleTileWidth) {
        const uint row = item / quads;
        const uint quad = item - row * quads;
        filterQuadDown(start / samplesPerQuad + quad, top + row, row, quad * samplesPerQuad);
    }
}

// Adds what the strip holds of the target's column `x`.
void filterAcross(inout Sum sums[scaleTileHeight], uint x, uint start, uint end) {
    const ScaleWindow window = windowOf(args.across, x);
    for (uint column = max(window.first, start); column < min(window.first + window.taps, end); ++column) {
        const int weight = weightOf(args.across, x, column - window.first);
        const uint place = placeOf(column - start);
        [[unroll]] for (uint row = 0; row < scaleTileHeight; ++row) {
            addValue(sums[row], strip[row][place], weight);
        }
    }
}

// Writes the samples that the strip holds to the target.
void storeTile(uvec2 corner, uvec2 size) {
    const uint quads = scaleTileWidth / samplesPerQuad;
    for (uint item = gl_LocalInvocationID.x; item < quads * size.y; item += scaleTileWidth) {
        const uint row = item / quads;
        const uint column = item % quads * samplesPerQuad;
        if (column >= size.x) continue;
        uvec4 quad = uvec4(0);
        [[unroll]] for (uint i = 0; i < samplesPerQuad; ++i) {
            quad[i / samplesPerWord] |= strip[row][placeOf(column) + i] << (i % samplesPerWord * sampleBits);
        }
        const Address target = rowAddress(args.target, args.targetStride, corner.y + row);
        Quads(target).at[(corner.x + column) / samplesPerQuad] = quad;
    }
}

void main() {
    const uvec2 tileSize = uvec2(scaleTileWidth, scaleTileHeight);
    const uvec2 corner = gl_WorkGroupID.xy * tileSize;
    const uvec2 size = min(uvec2(args.across.targetCount, args.down.targetCount) - corner, tileSize);
    const uint column = gl_LocalInvocationID.x;
    const uint sourceStart = windowOf(args.across, corner.x).first / samplesPerQuad * samplesPerQuad;
    const ScaleWindow last = windowOf(args.across, corner.x + size.x - 1);
    const uint sourceEnd = last.first + last.taps;

    Sum sums[scaleTileHeight];
    [[unroll]] for (uint row = 0; row < scaleTileHeight; ++row) sums[row] = emptySum;
    for (uint start = sourceStart; start < sourceEnd; start += stripWidth) {
        const uint end = min(start + stripWidth, sourceEnd);
        filterDown(start, end, corner.y, size.y);
        barrier();
        if (column < size.x) filterAcross(sums, corner.x + column, start, end);
        barrier();
    }
    [[unroll]] for (uint row = 0; row < scaleTileHeight; ++row) {
        strip[row][placeOf(column)] = sampleOf(sums[row]);
    }
    barrier();
    storeTile(corner, size);
}
