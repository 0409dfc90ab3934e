#version 460
#extension GL_GOOGLE_include_directive : require

// 7.2 to 7.5: a workgroup dequantises the tokens of one slice into shared memory. Then each invocation
// transforms a block and writes its pixels.

#include "kernels/prelude.glsl"

#include "codecs/prores/coded_slices.glsl"
#include "kernels/dct.glsl"
#include "picture/samples.glsl"

layout(local_size_x_id = 4) in;  // Must be blocksInSlice.

shared int16_t coefficients[8 * blockSize][blocksInSlice];
shared uint scans[2][64];

void scatter(uint token, uint part, uint log2Blocks, uint qScale) {
    const uint position = token % (1 << positionBits);
    const uint scan = scans[min(part, 1)][position >> log2Blocks];
    const int value = (int(token) >> positionBits) * int((scan >> 8) * qScale);
    const uint invocation = firstInvocationOf(part) + (position & (1 << log2Blocks) - 1);
    coefficients[scan & 63][invocation] = int16_t(clamp(value, -32768, 32767));
}

// The quads of all three parts are dealt out as one list.
void scatterSlice(CodedPicture picture, uint row, SliceSpan span, uvec4 summary) {
    for (uint number = gl_LocalInvocationIndex; number < summary.x + summary.y + summary.z;
         number += blocksInSlice) {
        const uint part = uint(number >= summary.x) + uint(number >= summary.x + summary.y);
        const uint before = (part > 0 ? summary.x : 0) + (part > 1 ? summary.y : 0);
        const uvec4 tokens = tokensOf(picture, row, span, part).at[number - before];
        [[unroll]] for (uint i = 0; i < 4; ++i)
            scatter(tokens[i], part, log2BlocksOf(part, span.log2Length), summary.w);
    }
}

// 7.5.1. Ten-bit pictures avoid the codes that SDI reserves.
uint toSample(int transformed) {
    const int dropped = inverseDctGain + int(transformDepth - depth);
    const int margin = depth == 10 ? 4 : 0;
    const int middle = 1 << depth - 1;
    return clamp((transformed + (1 << dropped - 1) + (middle << dropped)) >> dropped, margin,
                 2 * middle - 1 - margin);
}

void main() {
    const CodedPicture picture = Pictures(args.pictures).at[gl_WorkGroupID.z];
    const uvec2 slice = gl_WorkGroupID.xy;
    if (slice.x >= picture.grid.columns || slice.y >= picture.grid.rows) return;
    const SliceSpan span = spanOf(picture.grid, slice.x);
    const uvec4 summary = Quads(picture.summaries).at[slice.y * picture.grid.columns + slice.x];

    const uint self = gl_LocalInvocationIndex;
    [[unroll]] for (uint i = 0; i < 8 * blockSize; ++i) {
        if (i % 8 < blockSize) coefficients[i][self] = 0s;
    }
    for (uint i = self; i < 128; i += blocksInSlice)
        scans[i / 64][i % 64] = uint(Halves(picture.scans).at[i]);
    barrier();
    scatterSlice(picture, slice.y, span, summary);
    barrier();

    const uint part = partOfInvocation();
    const uint number = self - firstInvocationOf(part);
    const uvec2 corner = placeOfBlock(part, span, slice.y, number) * blockSize;
    if (number >> log2BlocksOf(part, span.log2Length) != 0 || corner.x << shiftOf(part) >= picture.width)
        return;

    int block[64];
    [[unroll]] for (uint i = 0; i < 8 * blockSize; ++i) {
        if (i % 8 < blockSize) block[i] = coefficients[i][self];
    }
    inverseDct(block, blockSize);

    const Address plane = Pictures(args.pictures).at[gl_WorkGroupID.z].target.planes[part];
    const uint stride = Pictures(args.pictures).at[gl_WorkGroupID.z].target.strides[part];
    [[unroll]] for (uint y = 0; y < blockSize; ++y) {
        uint samples[8];
        [[unroll]] for (uint x = 0; x < 8; ++x) samples[x] = x < blockSize ? toSample(block[8 * y + x]) : 0;
        if (corner.y + y < picture.height)
            storeHalves(rowAddress(plane, stride, corner.y + y), corner.x, blockSize, samples);
    }
}
