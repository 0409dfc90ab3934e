#version 460
#extension GL_GOOGLE_include_directive : require

// 5.3.3 and 7.1.2: a lane counts or writes the alpha of one slice. As in Apple's frames, rows below the
// picture are left out (7.5.3), every value has its run, and only escaped differences wrap around.

#include "kernels/prelude.glsl"

#include "codecs/prores/codebooks.glsl"
#include "codecs/prores/frame_jobs.glsl"
#include "codecs/prores/part_writer.glsl"
#include "picture/samples.glsl"

layout(local_size_x = encodingLanes * triedRungs) in;

// Tables 13 and 14.
Codeword differenceCodeword(int difference) {
    const uint smallBits = smallAlphaBits(alphaBits);
    const uint magnitude = abs(difference) - 1;
    if (magnitude < 1 << smallBits) return Codeword(magnitude << 1 | uint(difference < 0), smallBits + 2);
    return Codeword(1 << alphaBits | difference & (1 << alphaBits) - 1, alphaBits + 1);
}

// Table 12.
Codeword runCodeword(uint run) {
    if (run == 1) return Codeword(1, 1);
    return Codeword(run - 1, 1 + shortRunBits + (run > 1 << shortRunBits ? longRunBits : 0));
}

void main() {
    const uint slice = gl_GlobalInvocationID.x;
    if (slice >= args.sliceCount) return;
    const SlicePlace place = placeOfSlice(slice);
    const Address plane = JOB.pictures[place.picture].planes[alphaPart];
    const uint stride = JOB.pictures[place.picture].strides[alphaPart];
    const uint top = place.row * macroblockSize;
    const uint left = place.span.first * macroblockSize;

    PartWriter writer = openPart(slice, alphaPart);
    int previous = -1;
    uint run = 0;
    for (uint y = top; y < min(top + macroblockSize, args.heights[place.picture]); ++y) {
        for (uint x = left; x < left + (macroblockSize << place.span.log2Length); x += 8) {
            uint samples[8];
            loadEight(rowAddress(plane, stride, y), x, args.width, sampleBytes, samples);
            [[unroll]] for (uint i = 0; i < 8; ++i) {
                const int alpha = int(scaleAlpha(min(samples[i], (1 << depth) - 1), depth, alphaBits));
                if (alpha != previous) {
                    if (run > 0) put(writer, runCodeword(run));
                    put(writer, differenceCodeword(alpha - previous));
                    previous = alpha;
                    run = 0;
                }
                ++run;
            }
        }
    }
    put(writer, runCodeword(run));
    const uint bytes = closePart(writer);
    if (!writing) Allotments(JOB.allotments).at[slice].sizes[alphaPart] = bytes;
}
