// What the host tells the scale shader about one plane.
#ifndef VULCINE_PICTURE_SCALE_H
#define VULCINE_PICTURE_SCALE_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

// A workgroup makes so many target samples, with an invocation for each column.
const uint scaleTileWidth = 128;
const uint scaleTileHeight = 8;

// The weights of a target sample add up to exactly 2^scaleWeightBits.
const int scaleWeightBits = 14;

// The source samples that go into one target sample. Along a row, neither end ever moves back.
struct ScaleWindow {
    uint first;
    uint taps;
};

// The filter along rows or columns.
struct ScaleAxis {
    Address windows;  // A ScaleWindow for each target sample.
    Address weights;  // Integers: that of tap 0 for each target sample, then of tap 1, and so on.
    uint targetCount;
    uint step;  // From one tap to the next: 2 within a field, else 1.
};

struct ScaleArguments {
    Address source;
    Address target;
    uint sourceStride;
    uint targetStride;
    ScaleAxis across;
    ScaleAxis down;
};

VULCINE_END_SHARED
#endif
