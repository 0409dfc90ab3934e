// The geometry and tables of ProRes, for host and shaders. Clauses are those of SMPTE RDD 36.
#ifndef VULCINE_CODECS_PRORES_PRORES_H
#define VULCINE_CODECS_PRORES_PRORES_H

#include "kernels/scans.h"

VULCINE_BEGIN_SHARED(vulcine::prores)

const uint macroblockSize = 16;
const uint log2LongestSlice = 3;  // In macroblocks.

// The parts of a slice are its Y, Cb and Cr coefficients and then its alpha.
const uint colorParts = 3;
const uint alphaPart = 3;

// Coefficients have three bits of fraction (7.3), which makes them those of 12-bit samples.
const uint transformDepth = 12;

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
