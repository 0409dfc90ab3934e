// What the host tells the pack and unpack shaders about one element. See packing.hpp for the terms.
#ifndef VULCINE_PICTURE_PACKING_H
#define VULCINE_PICTURE_PACKING_H

#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine)

// A workgroup covers this many runs of this many rows.
const uint packingGroupRuns = 64;
const uint packingGroupRows = 2;

// The most words that a run takes, packed or in any one plane.
const uint maxRunWords = 16;

struct PackingArguments {
    Picture channels;  // The element's planes, in the order in which a group first names them.
    uint widths[4];    // Samples in a row of each. 0 for filler.
    Address firstRow;
    Address stride;
    uint rowCount;
    uint rowDatums;
    uint rowBytes;  // How much of each row to read or write.
    uint depth;
    uint shift;
    uint swapBytes;
    uint highFirst;
    uint bottomUp;
};

VULCINE_END_SHARED
#endif
