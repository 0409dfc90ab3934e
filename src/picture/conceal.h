// What the host tells the conceal shader.
#ifndef VULCINE_PICTURE_CONCEAL_H
#define VULCINE_PICTURE_CONCEAL_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

// A rectangle of one plane, with sound rows or the picture's edge above and below it.
struct Hole {
    Address plane;
    uint stride;
    uint rows;  // Of the plane.
    uint left;
    uint right;
    uint top;
    uint bottom;
    uint blank;  // For a hole that has no neighbours.
    uint unused;
};

struct ConcealArguments {
    Address holes;
    uint count;
    uint sampleBytes;
};

VULCINE_END_SHARED
#endif
