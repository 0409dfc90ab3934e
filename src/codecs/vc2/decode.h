// What the host tells the shader that reads slices.
#ifndef VULCINE_CODECS_VC2_DECODE_H
#define VULCINE_CODECS_VC2_DECODE_H

#include "codecs/vc2/vc2.h"

VULCINE_BEGIN_SHARED(vulcine::vc2)

// Marks the start of a slice that stands in for a lost one, to which it lends its DC coefficients.
const uint standIn = 0x80000000;
const uint noStandIn = 0xFFFFFFFF;

// Why a slice is damaged.
const uint lumaIsTooLong = 1;
const uint codeIsTooLong = 2;

// Its arrays start at the first slice of the dispatch.
struct SliceSource {
    Address packet;
    Address starts;    // A word for each slice.
    Address faults;    // A byte for each slice, which starts as 0.
    Address progress;  // A word for each part, or null. Slices that are very large are read in steps.
    SliceSizing sizing;
    uint packetSize;
    uint unused;
};

VULCINE_END_SHARED
#endif
