// Where the blocks of a slice lie. Constant 0 of every ProRes shader is its chroma format.

#include "codecs/prores/prores.h"

layout(constant_id = 0) const uint chromaShift = 1;

uint shiftOf(uint part) {
    return part == 1 || part == 2 ? chromaShift : 0;
}

uint log2BlocksOf(uint part, uint log2Macroblocks) {
    return log2Macroblocks + 2 - shiftOf(part);
}

// The blocks that come before a part, for each macroblock of its slice.
uint blocksBefore(uint part) {
    return part == 0 ? 0 : 4 + (part - 1) * (4 >> chromaShift);
}

// A workgroup that takes a whole slice has an invocation for each block of a full one.
const uint blocksInSlice = (4 + 2 * (4 >> chromaShift)) << log2LongestSlice;

uint firstInvocationOf(uint part) {
    return blocksBefore(part) << log2LongestSlice;
}

uint partOfInvocation() {
    return uint(gl_LocalInvocationIndex >= firstInvocationOf(1)) +
           uint(gl_LocalInvocationIndex >= firstInvocationOf(2));
}

// 7.5.3: a block's place in its plane, counted in blocks. Within a macroblock, luma goes by rows and
// chroma by columns.
uvec2 placeOfBlock(uint part, SliceSpan span, uint row, uint block) {
    const uvec2 origin = uvec2(2 * span.first >> shiftOf(part), 2 * row);
    return origin +
           (part == 0 ? uvec2(block / 4 * 2 + block % 2, block / 2 % 2) : uvec2(block / 2, block % 2));
}
