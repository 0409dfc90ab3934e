#version 460
#extension GL_GOOGLE_include_directive : require

// After each step of decoding: moves its rows from `lines` to the frames, an invocation to each column.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/ffv1.h"

layout(local_size_x = tileSlices * tileColumns) in;

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/sample_model.glsl"

#include "codecs/ffv1/frame_access.glsl"
#include "codecs/ffv1/remap_state.glsl"

layout(constant_id = 3) const bool floats = false;

// Version 4: from ranks to the values that they stand for.
uvec4 lookUp(Slice slice, uvec4 ranks) {
    [[unroll]] for (uint p = 0; p < interleaved; ++p) {
        const uint plane = args.firstPlane + p;
        const uint count = Remap(slice.remap).state.counts[plane];
        const uint key = count > 0 ? keysOf(slice, plane).at[min(ranks[p], count - 1)] : 0;
        ranks[p] = (slice.flags & flippedFloats) != 0 ? flipFloat(key, args.depth) : key;
    }
    return ranks;
}

void main() {
    uint index;
    uint x;
    if (!tilePosition(index, x)) return;
    const Slice slice = Slices(args.slices).at[index];
    const Area area = stepArea(slice);
    if (x >= area.width) return;
    const Window window = windowOf(slice, area, args.firstPlane);
    Lines lines = linesOf(index);

    for (uint row = args.firstRow; row < endRow(area); ++row) {
        const uint start = ringLine(row, 0) + x;
        ivec4 pixel = ivec4(0);
        [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
            pixel[plane] = lines.at[lineIndex(start + plane * args.pitch)];
        }
        const uvec4 samples = samplesOf(window, pixel);
        const bool ranked = floats && (slice.flags & remapped) != 0;
        storeSamples(window, x, row,
                     ranked ? lookUp(slice, samples) : bitfieldExtract(samples, 0, int(args.depth)));
    }
}
