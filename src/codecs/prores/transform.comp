#version 460
#extension GL_GOOGLE_include_directive : require

// The reverse of 7.5, 7.4 and 7.2: a workgroup transforms a slice, a block to an invocation, and stores
// its coefficients in the order in which they are coded. The picture's edges are repeated to fill blocks.

#include "kernels/prelude.glsl"

#include "codecs/prores/frame_jobs.glsl"
#include "kernels/dct.glsl"
#include "picture/samples.glsl"

layout(local_size_x_id = 5) in;  // Must be blocksInSlice.

// Deeper samples are rounded, since the finest quantiser is coarser than that.
int centred(uint value) {
    const uint widened = value << 16 - depth;
    return int(min(widened + 8 >> 16 - transformDepth, 1 << transformDepth)) - (1 << transformDepth - 1);
}

void loadBlock(SlicePlace place, uint part, uint number, out int block[64]) {
    const uvec2 corner = 8 * placeOfBlock(part, place.span, place.row, number);
    const Address plane = JOB.pictures[place.picture].planes[part];
    const uint stride = JOB.pictures[place.picture].strides[part];
    const uint width = args.width + shiftOf(part) >> shiftOf(part);
    [[unroll]] for (uint y = 0; y < 8; ++y) {
        uint samples[8];
        loadEight(rowAddress(plane, stride, min(corner.y + y, args.heights[place.picture] - 1)), corner.x,
                  width, sampleBytes, samples);
        [[unroll]] for (uint x = 0; x < 8; ++x) block[8 * y + x] = centred(samples[x]);
    }
}

void main() {
    const uint slice = gl_WorkGroupID.y * args.grid.columns + gl_WorkGroupID.x;
    const SlicePlace place = placeOfSlice(slice);
    const uint part = partOfInvocation();
    const uint number = gl_LocalInvocationIndex - firstInvocationOf(part);

    int block[64];
    loadBlock(place, part, number, block);
    forwardDct(block);

    // Past the end of a short slice there are zeros, which are never coded.
    const bool inSlice = number >> log2BlocksOf(part, place.span.log2Length) == 0;
    const uint log2Pitch = log2BlocksOf(part, log2LongestSlice);
    Halves coefficients = Halves(coefficientsOf(slice, part) + 2 * number);
    [[unroll]] for (uint scan = 0; scan < 64; ++scan) {
        const int value = interlaced ? block[interlacedScan[scan]] : block[progressiveScan[scan]];
        coefficients.at[scan << log2Pitch] =
            uint16_t(inSlice ? value + (1 << forwardDctGain - 1) >> forwardDctGain : 0);
    }
}
