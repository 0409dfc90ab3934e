// What the host tells the turn shader about one plane.
#ifndef VULCINE_CODECS_DPX_TURN_H
#define VULCINE_CODECS_DPX_TURN_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine::dpx)

// A workgroup covers a square of this side, so that transposed reads share cache lines.
const uint turnTile = 16;

struct TurnArguments {
    Address stored;
    Address upright;
    uint storedStride;
    uint uprightStride;
    uint width;  // Of the upright plane.
    uint height;
    uint mirrored;
    uint transposed;
};

VULCINE_END_SHARED
#endif
