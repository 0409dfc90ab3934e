#version 460
#extension GL_GOOGLE_include_directive : require

// Before each step of encoding: finds the context and difference of its samples, an invocation to each
// column. Neither depends on the coder, so this part need not be serial.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/ffv1.h"

layout(local_size_x = tileSlices * tileColumns) in;
layout(constant_id = 3) const bool largeContext = false;
layout(constant_id = 4) const uint setCount = 1;

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/sample_model.glsl"

ARRAY_VIEW(Quantization, int16_t, 2);

// RFC 9043, 3.4
int quantize(uint which, uint set, int difference) {
    return Quantization(args.quantization).at[(which * setCount + set) * 256 + (difference & 255)];
}

#include "codecs/ffv1/context.glsl"
#include "codecs/ffv1/frame_access.glsl"
#include "codecs/ffv1/symbols.glsl"

// A pixel and those beside it.
struct Row {
    ivec4 leftLeft;
    ivec4 left;
    ivec4 centre;
    ivec4 right;
};

// 3.1: left of the slice lie its first column, moved down a row, and then zeros. Its last column repeats.
Row loadRow(Window window, uint x, uint y, uint width, Row above) {
    Row row;
    row.centre = loadPixel(window, x, y);
    row.right = loadPixel(window, min(x + 1, width - 1), y);
    const ivec4 left = loadPixel(window, max(x, 1) - 1, y);
    row.left = x > 0 ? left : above.centre;
    row.leftLeft = !largeContext || x == 0 ? ivec4(window.signOffset)
                   : x == 1                ? above.left
                                           : loadPixel(window, x - 2, y);
    return row;
}

int symbolOf(Slice slice, uint plane, Neighbours near, int value) {
    const int context = contextOf(near, setOf(slice, plane));
    const int difference = value - predict(near.left, near.top, near.topLeft);
    return packSymbol(contextPlane(plane) * slice.contexts + abs(context),
                      wrapDifference(context < 0 ? -difference : difference, bitsOf(slice, plane)));
}

void main() {
    uint index;
    uint x;
    if (!tilePosition(index, x)) return;
    const Slice slice = Slices(args.slices).at[index];
    const Area area = stepArea(slice);
    if (x >= area.width || args.firstRow >= area.height) return;
    const Window window = windowOf(slice, area, args.firstPlane);
    Lines lines = linesOf(index);

    const ivec4 zero = ivec4(window.signOffset);
    Row top = Row(zero, zero, zero, zero);
    if (args.firstRow >= 2) top.centre = loadPixel(window, x, args.firstRow - 2);
    ivec4 topTop = top.centre;
    if (args.firstRow >= 1) top = loadRow(window, x, args.firstRow - 1, area.width, top);

    uint word = x;
    for (uint y = args.firstRow; y < endRow(area); ++y) {
        const Row row = loadRow(window, x, y, area.width, top);
        [[unroll]] for (uint p = 0; p < interleaved; ++p) {
            if (bitsOf(slice, args.firstPlane + p) == 0) continue;
            const Neighbours near =
                Neighbours(row.left[p], row.leftLeft[p], top.left[p], top.centre[p], top.right[p], topTop[p]);
            lines.at[lineIndex(word)] = symbolOf(slice, args.firstPlane + p, near, row.centre[p]);
            word += area.width;
        }
        topTop = top.centre;
        top = row;
    }
}
