#version 460
#extension GL_GOOGLE_include_directive : require

// The reverse of 6.3.2: an invocation transforms a block, and stores its coefficients in the order of the
// scan. The picture's edges are repeated to fill blocks.

#include "kernels/prelude.glsl"

#include "codecs/apv/frame_jobs.glsl"

#include "codecs/apv/butterflies.glsl"
#include "picture/samples.glsl"

layout(local_size_x = chunkBlocks) in;

void loadBlock(BlockPlace place, out int block[64]) {
    const StreamPlan plan = StreamPlans(args.streams).at[place.stream];
    const uvec2 corner = cornerOfBlock(plan.tile, plan.component, place.inStream);
    const Address plane = JOB.picture.planes[plan.component];
    const uint stride = JOB.picture.strides[plan.component];
    const uint width = args.width >> shiftOf(plan.component);
    [[unroll]] for (uint y = 0; y < 8; ++y) {
        uint samples[8];
        loadEight(rowAddress(plane, stride, min(corner.y + y, args.height - 1)), corner.x, width, 2, samples);
        [[unroll]] for (uint x = 0; x < 8; ++x) {
            block[8 * y + x] = min(int(samples[x]) - middleSample(), middleSample() - 1);
        }
    }
}

void main() {
    const BlockPlace place = ownBlock();
    if (!place.exists) return;
    int block[64];
    loadBlock(place, block);
    forwardTransform(block);

    Quads quads = coefficientsOf(place.number);
    [[unroll]] for (uint quad = 0; quad < 8; ++quad) {
        uvec4 pairs;
        [[unroll]] for (uint i = 0; i < 4; ++i) {
            const uint scan = 8 * quad + 2 * i;
            pairs[i] = block[zigZagScan[scan]] & 0xFFFF | block[zigZagScan[scan + 1]] << 16;
        }
        quads.at[quad * chunkBlocks] = pairs;
    }
}
