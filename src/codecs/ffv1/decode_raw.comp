#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4: decodes one step of the slices with slice_coding_mode 1, whose samples are spelt out bit
// by bit at even odds.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"
#include "codecs/ffv1/sample_model.glsl"

#include "codecs/ffv1/range_decoder.glsl"

void decodeLine(Lines samples, uint width, uint bits, int zero) {
    for (uint x = 0; x < width; ++x) {
        reserveBytes(bits, x);
        int value = 0;
        for (uint bit = 0; bit < bits; ++bit) value = 2 * value + int(codeBit(128, false));
        samples.at[lineIndex(x)] = value ^ zero;
    }
}

void main() {
    uint index;
    if (!coderSlice(index)) return;
    const Slice slice = Slices(args.slices).at[index];
    if ((slice.flags & rawSamples) == 0) return;
    resumeRange(slice);
    const Area area = stepArea(slice);
    for (uint row = args.firstRow; row < endRow(area); ++row) {
        for (uint p = 0; p < args.planeCount; ++p) {
            const uint plane = args.firstPlane + p;
            decodeLine(ringSamples(linesOf(index), row, p), area.width, bitsOf(slice, plane),
                       signOffset(slice, plane));
        }
    }
    suspendRange(index);
}
