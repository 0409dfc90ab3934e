// The geometry and tables of APV, for host and shaders. Clauses are those of RFC 9924.
//
// A *stream* is the coded data of one component of one tile. A *chunk* is as many of its blocks as a
// workgroup takes.
#ifndef VULCINE_CODECS_APV_APV_H
#define VULCINE_CODECS_APV_APV_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine::apv)

const uint macroblockSize = 16;
const uint chunkBlocks = 64;

// clang-format off
// 4.4: the place in a block, counted in rows, of each scanned coefficient.
const uint zigZagScan[64] = {
     0,  1,  8, 16,  9,  2,  3, 10, 17, 24, 32, 25, 18, 11,  4,  5,
    12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13,  6,  7, 14, 21, 28,
    35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
    58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
// clang-format on

// 5.3.7: every entry of a quantisation matrix that is not given.
const uint flatWeight = 16;

// Every shader has this as `args.format`. It costs nothing there, and one pipeline serves all profiles.
struct SampleFormat {
    uint components;
    uint chromaShift;
    uint depth;
};

// In macroblocks.
struct Tile {
    uint left;
    uint top;
    uint columns;
    uint rows;
};

// 5.3.13, without the tile_size before it.
VULCINE_INLINE uint tileHeaderBytes(uint components) {
    return 5 + 5 * components;
}

// 5.3.13: the range of tile_qp grows with the depth.
VULCINE_INLINE uint coarsestQp(uint bitDepth) {
    return 6 * bitDepth + 3;
}

// 6.3.1
VULCINE_INLINE uint levelScaleOf(uint qp) {
    const uint scales[6] = {40, 45, 51, 57, 64, 71};
    return scales[qp % 6];
}

// `shift` is 1 for the chroma of 4:2:2.
VULCINE_INLINE uint blocksInTile(Tile tile, uint shift) {
    return tile.columns * tile.rows * (4U >> shift);
}

VULCINE_END_SHARED
#endif
