// Version 4 codes a float as its rank among the values that occur in its plane of the slice. The tables
// of those values come first, as runs of absent and present keys; a key is a value's bits, flipped so
// that keys fall as values rise.
#ifndef VULCINE_CODECS_FFV1_REMAP_H
#define VULCINE_CODECS_FFV1_REMAP_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine::ffv1)

// The keys are cut into at most this many equal segments, each with a multiplier: its usual gap.
const uint mostSegments = 4096;

// Our encoder has a segment for each sign and exponent of a 32-bit float, and none for 16 bits.
const uint encoderSegments = 512;

// A table is coded this many symbols or entries to a submission.
const uint remapTurns = 32768;

// The passes that sort work on this many keys to a workgroup.
const uint keysPerGroup = 256;

// Where the coding of a slice's tables stands. It starts as zeros.
struct RemapProgress {
    uint64_t nextKey;  // The lowest that the table can still hold.
    uint plane;
    uint phase;
    uint entries;  // So far, in this plane.
    uint segments;
    uint multiplier;
    uint inOnes;  // Whether runs count present keys, and not absent ones.
    uint run;
    uint runLeft;
};

struct RemapState {
    uint contexts[5 * 8];  // Of the range coder.
    uint counts[4];        // Of each plane's table.
    RemapProgress progress;
    // Each once it is coded, with its plane in the top two bits. The encoder's first `encoderSegments`
    // are followed by the least gap in each segment of each plane.
    uint multipliers[mostSegments];
};

struct SortArguments {
    Address slices;
    Address pictures;
    Address ranks;   // Pictures of 32-bit samples.
    uint64_t spare;  // From a slice's `values` to as much room again.
    uint listCount;  // One for each plane of each slice.
    uint planeCount;
    uint groupsPerList;
    uint depth;
    uint runLength;  // The keys are sorted in runs of this many.
    uint inSpare;    // Whether they lie in the spare room.
};

VULCINE_END_SHARED
#endif
