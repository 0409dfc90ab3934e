#version 460
#extension GL_GOOGLE_include_directive : require

// 6.3: a workgroup scales the tokens of one chunk into shared memory. Then each invocation transforms a
// block and writes its samples.

#include "kernels/prelude.glsl"

#include "codecs/apv/decode.h"
#include "picture/samples.glsl"

layout(local_size_x = chunkBlocks) in;
layout(constant_id = 0) const bool wholeBlocks = true;  // Whether the target starts where a macroblock does.

ARGUMENTS(ReconstructArguments);
ARRAY_VIEW(Streams, CodedStream, 8);

#include "codecs/apv/blocks.glsl"
#include "codecs/apv/butterflies.glsl"

// The padding spreads the coefficients of a block over the banks.
shared int16_t coefficients[64][chunkBlocks + 2];
shared uint scan[64];  // `weight * levelScale << 8 | place`

int clampCoefficient(int value) {
    return clamp(value, -32768, 32767);
}

// 6.3.1, with its two shifts made one so that nothing overflows.
int scaled(int level, uint factor, uint qp) {
    const int down = int(args.format.depth - 2 - qp / 6);
    const int product = level * int(factor);
    return clampCoefficient(down > 0 ? product + (1 << down - 1) >> down
                                     : clampCoefficient(product) << -down);
}

// The quads at both ends may hold tokens of other chunks, and the last of a stream may not be full.
void scatterChunk(CodedStream stream, uint chunk) {
    const uint first = chunk == 0 ? 0 : Words(stream.chunkEnds).at[chunk - 1] - 1;
    const uint end = Words(stream.chunkEnds).at[chunk];
    for (uint quad = first / 4 + gl_LocalInvocationIndex; 4 * quad < end; quad += chunkBlocks) {
        const uvec4 tokens = Quads(stream.tokens).at[quad];
        [[unroll]] for (uint i = 0; i < 4; ++i) {
            const uint block = (tokens[i] - 64 * chunkBlocks * chunk) % (1 << positionBits) / 64;
            const uint entry = scan[tokens[i] % 64];
            const int value = scaled(int(tokens[i]) >> positionBits, entry >> 8, stream.qp);
            if (block < chunkBlocks && 4 * quad + i < end) coefficients[entry % 64][block] = int16_t(value);
        }
    }
}

// `corner` and `size` are in the target's plane.
void storeBlock(int block[64], uint component, ivec2 corner, uvec2 size) {
    const Address plane = args.target.planes[component];
    const uint stride = args.target.strides[component];
    [[unroll]] for (int y = 0; y < 8; ++y) {
        if (uint(corner.y + y) >= size.y) continue;
        const Address row = rowAddress(plane, stride, corner.y + y);
        uint samples[8];
        [[unroll]] for (int x = 0; x < 8; ++x) {
            samples[x] = clamp(block[8 * y + x] + middleSample(), 0, 2 * middleSample() - 1);
        }
        if (wholeBlocks) {
            storeHalves(row, corner.x, 8, samples);
        } else {
            [[unroll]] for (int x = 0; x < 8; ++x) {
                if (uint(corner.x + x) < size.x) storeSample(row, corner.x + x, 2, samples[x]);
            }
        }
    }
}

void main() {
    const uint number = linearGroup() / args.chunksEach;
    const uint chunk = linearGroup() % args.chunksEach;
    if (number >= args.streamCount) return;
    const CodedStream stream = Streams(args.streams).at[number];
    const uint shift = shiftOf(stream.component);
    const uint blocks = blocksInTile(stream.tile, shift);
    if (chunk * chunkBlocks >= blocks) return;

    const uint self = gl_LocalInvocationIndex;
    [[unroll]] for (uint i = 0; i < 64; ++i) coefficients[i][self] = 0s;
    const uint entry = uint(Halves(args.scans).at[64 * stream.component + self]);
    scan[self] = (entry >> 8) * levelScaleOf(stream.qp) << 8 | entry % 64;
    barrier();
    scatterChunk(stream, chunk);
    barrier();

    const uint own = chunk * chunkBlocks + self;
    const ivec2 corner =
        ivec2(cornerOfBlock(stream.tile, stream.component, own)) - ivec2(args.left >> shift, args.top);
    const uvec2 size = uvec2(args.width + shift >> shift, args.height);
    if (own >= blocks || corner.x <= -8 || corner.x >= int(size.x)) return;

    int block[64];
    [[unroll]] for (uint i = 0; i < 64; ++i) block[i] = coefficients[i][self];
    inverseTransform(block);
    storeBlock(block, stream.component, corner, size);
}
