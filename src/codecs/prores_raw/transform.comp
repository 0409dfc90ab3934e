#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup makes the samples of some squares in a row. Each invocation transforms one block and makes it
// linear. Then they interleave the blocks through shared memory, and write 16 bytes at a time.

#include "kernels/prelude.glsl"

#include "codecs/prores_raw/strips.glsl"
#include "kernels/dct.glsl"
#include "picture/samples.glsl"

layout(local_size_x = squaresPerGroup * placeCount) in;

ARRAY_VIEW(Coefficients, int16_t, 2);

// A flat block has the value of its DC, so the transform is 8 times the orthonormal one.
const int transformFraction = inverseDctGain - 3;
const int midCode = 32768;
const int segmentBits = 13;

const uint halvesPerRow = 2 * squaresPerGroup;

shared ivec2 segments[curveSegments];                // Where each starts, and how much it rises.
shared uvec2 halfRows[8][placeCount][halvesPerRow];  // Four samples of a block's row.

uint linearize(int unclipped) {
    const int code = clamp(unclipped, 0, 65535);
    const ivec2 segment = segments[code >> segmentBits];
    const int rise = segment.y * (code & (1 << segmentBits) - 1) + (1 << segmentBits - 1) >> segmentBits;
    return min(segment.x + rise, 65535);
}

// The DC goes around the transform, whose cosines are too coarse to keep it exact.
void decodeBlock(Address coefficients, uint square, uint place) {
    int block[64];
    [[unroll]] for (uint scanIndex = 0; scanIndex < 64; ++scanIndex) {
        block[interlacedScan[scanIndex]] = int(Coefficients(coefficients + scanIndex * scanBytes).at[0]);
    }
    const int mean = midCode + block[0];
    block[0] = 0;
    inverseDct(block, 8);
    [[unroll]] for (uint first = 0; first < 64; first += 4) {
        uvec4 samples;
        [[unroll]] for (uint i = 0; i < 4; ++i) {
            samples[i] =
                linearize(mean + (block[first + i] + (1 << transformFraction - 1) >> transformFraction));
        }
        halfRows[first / 8][place][2 * square + first / 4 % 2] = samples.xz | samples.yw << 16;
    }
}

uvec4 interleave(uvec2 even, uvec2 odd) {
    const uvec2 low = even & 0xFFFF | odd << 16;
    const uvec2 high = even >> 16 | odd & 0xFFFF0000;
    return uvec4(low.x, high.x, low.y, high.y);
}

// Every other row of 8 samples, in one half of a square.
void storeColumn(uint halfSquare, uint parity) {
    const uint quad = gl_WorkGroupID.x * halvesPerRow + halfSquare;
    if (8 * quad >= args.width) return;
    const Address plane = JOB.plane;
    const uint stride = JOB.stride;
    [[unroll]] for (uint row = 0; row < 8; ++row) {
        const uint y = gl_WorkGroupID.y * squareSide + 2 * row + parity;
        if (y >= args.height) return;
        Quads(rowAddress(plane, stride, y)).at[quad] =
            interleave(halfRows[row][2 * parity][halfSquare], halfRows[row][2 * parity + 1][halfSquare]);
    }
}

void main() {
    const uint lane = gl_LocalInvocationIndex;
    if (lane < curveSegments) segments[lane] = ivec2(JOB.curve[lane], JOB.curve[lane + 1] - JOB.curve[lane]);
    barrier();

    const uint square = lane % squaresPerGroup;
    const uint place = lane / squaresPerGroup;
    const uint column = gl_WorkGroupID.x * squaresPerGroup + square;
    if (column * squareSide < args.width)
        decodeBlock(blockAddress(column, gl_WorkGroupID.y, place), square, place);
    barrier();

    storeColumn(lane % halvesPerRow, lane / halvesPerRow);
}
