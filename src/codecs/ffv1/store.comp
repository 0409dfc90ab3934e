#version 460
#extension GL_GOOGLE_include_directive : require

// After each step of decoding: moves its rows from `lines` to the frames, an invocation to each column.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/ffv1.h"

layout(local_size_x = tileSlices * tileColumns) in;

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/sample_model.glsl"

#include "codecs/ffv1/frame_access.glsl"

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
        storePixel(window, x, row, pixel);
    }
}
