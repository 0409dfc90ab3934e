// What the host and the shaders of ProRes RAW share.
//
// A *square* of 16x16 samples holds an 8x8 block for each of the four *places* in a cell of the mosaic,
// which count in raster order. A tile is a row of 1 to 16 squares, with a stream of codes for each place.
#ifndef VULCINE_CODECS_PRORES_RAW_PRORES_RAW_H
#define VULCINE_CODECS_PRORES_RAW_PRORES_RAW_H

#include "kernels/scans.h"

VULCINE_BEGIN_SHARED(vulcine::prores_raw)

const uint squareSide = 16;
const uint placeCount = 4;
const uint curveSegments = 8;

const uint tilesPerGroup = 16;    // In `read_streams`.
const uint squaresPerGroup = 16;  // In `transform`.

// Between the two shaders, coefficients are 16-bit numbers in *strips* of 8 squares: by scan index, then
// place, then square. A stream gives them in that order, and so fills 16 bytes at a time.
const uint squaresPerStrip = 8;
const uint placeBytes = 2 * squaresPerStrip;
const uint scanBytes = placeCount * placeBytes;
const uint stripBytes = 64 * scanBytes;

// What `read_streams` found wrong with a stream.
const uint noFault = 0;
const uint badTileHeader = 1;
const uint badCodes = 2;

struct Tile {
    uint offset;    // In the packet.
    uint16_t size;  // 0 if the packet does not hold all of it.
    uint16_t squares;
    uint16_t column;  // In squares.
    uint16_t row;
};

struct FrameJob {
    Address packet;
    Address tiles;
    Address faults;  // A byte for each stream.
    Address strips;
    Address plane;
    uint tileCount;
    uint stride;
    uint weights[64];  // The quantisation matrix, by scan index.
    int curve[curveSegments + 1];
    uint redPlace;
};

// Workgroups are numbered in z by the frame.
struct BatchArguments {
    Address jobs;
    uint width;
    uint height;
    uint stripsPerRow;
    uint unused;
};

VULCINE_END_SHARED
#endif
