// The geometry and tables of ProRes, for host and shaders. Clauses are those of SMPTE RDD 36.
#ifndef VULCINE_CODECS_PRORES_PRORES_H
#define VULCINE_CODECS_PRORES_PRORES_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine::prores)

const uint macroblockSize = 16;
const uint log2LongestSlice = 3;  // In macroblocks.

// The parts of a slice are its Y, Cb and Cr coefficients and then its alpha.
const uint colorParts = 3;
const uint alphaPart = 3;

// Coefficients have three bits of fraction (7.3), which makes them those of 12-bit samples.
const uint transformDepth = 12;

// clang-format off
// 7.2.2: the place in a block, counted in rows, of each scanned coefficient.
const uint progressiveScan[64] = {
     0,  1,  8,  9,  2,  3, 10, 11, 16, 17, 24, 25, 18, 19, 26, 27,
     4,  5, 12, 20, 13,  6,  7, 14, 21, 28, 29, 22, 15, 23, 30, 31,
    32, 33, 40, 48, 41, 34, 35, 42, 49, 56, 57, 50, 43, 36, 37, 44,
    51, 58, 59, 52, 45, 38, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
const uint interlacedScan[64] = {
     0,  8,  1,  9, 16, 24, 17, 25,  2, 10,  3, 11, 18, 26, 19, 27,
    32, 40, 33, 34, 41, 48, 56, 49, 42, 35, 43, 50, 57, 58, 51, 59,
     4, 12,  5,  6, 13, 20, 28, 21, 14,  7, 15, 22, 29, 36, 44, 37,
    30, 23, 31, 38, 45, 52, 60, 53, 46, 39, 47, 54, 61, 62, 55, 63};
// clang-format on

// How a picture, which is a frame or one field, is cut into slices.
struct SliceGrid {
    uint macroblocks;  // In a row.
    uint log2Length;   // Of a full slice.
    uint columns;
    uint rows;
};

// Part of a row of macroblocks.
struct SliceSpan {
    uint first;
    uint log2Length;
};

// 6.2: full slices are followed by one for each power of two in the rest of the row.
VULCINE_INLINE SliceSpan spanOf(SliceGrid grid, uint column) {
    const uint full = grid.macroblocks >> grid.log2Length;
    SliceSpan span = {(column < full ? column : full) << grid.log2Length, grid.log2Length};
    for (uint next = full; next <= column; ++next) {
        if (next > full) span.first += 1U << span.log2Length;
        while (span.log2Length > 0 && span.first + (1U << span.log2Length) > grid.macroblocks)
            --span.log2Length;
    }
    return span;
}

VULCINE_INLINE uint blocksInMacroblock(uint chromaShift) {
    return 4 + 2 * (4U >> chromaShift);
}

// 7.3, table 15.
VULCINE_INLINE uint qScaleOf(uint quantizationIndex) {
    return quantizationIndex <= 128 ? quantizationIndex : 4 * (quantizationIndex - 96);
}

VULCINE_END_SHARED
#endif
