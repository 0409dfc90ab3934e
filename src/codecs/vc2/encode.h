// What the host tells the shaders that code slices.
//
// A High Quality picture has one budget, and the least error comes of quantising all its slices alike.
// `measure` first surveys a few slices at every fourth index, and `aim` puts a window of four indices where
// the budget should be met. `measure` then sizes every slice at those four, and `allocate` mixes the two
// that lie either side of the budget. If the window missed, it moves and the last two run again.
//
// A Low Delay slice has its own budget, and `fit` searches for the finest index that meets it.
#ifndef VULCINE_CODECS_VC2_ENCODE_H
#define VULCINE_CODECS_VC2_ENCODE_H

#include "codecs/vc2/vc2.h"

VULCINE_BEGIN_SHARED(vulcine::vc2)

const uint windowSize = 4;
const uint surveySpacing = 4;
const uint surveyedIndices = 28;
const uint mostSurveyedSlices = 512;
const uint allocationLanes = 256;

// At this index every coefficient is dropped. It is the last that FFmpeg takes.
const uint coarsestIndex = 115;

// Where the zeros that end a component are left out, FFmpeg reads the byte after it as codes. If that ends
// just before a sign, it makes up a coefficient. So no such byte is written there: lengths are raised to
// avoid it, and each High Quality slice has a prefix of ones.
const uint slicePrefixBytes = 1;

const uint unlimitedBudget = 0xFFFFFFFF;

// The states of a window.
const uint windowIsFree = 0;
const uint windowHasRisen = 1;  // It may not fall again.
const uint windowIsSettled = 2;

struct Allotment {
    uint extent;  // The bytes of the slices before it. For Low Delay, the bits of its chroma.
    uint header;  // From the low byte up: the index, then each length in units of the scaler.
};

// Its arrays start at the first slice of the dispatch.
struct SliceTarget {
    Address measurements;  // For each component of each slice, its bits at each index of the window.
    Address allotments;
    Address rowEnds;  // A word for each row of slices: the offset at which it ends.
    Address packet;   // Where the first slice goes. It is filled with ones.
    SliceSizing sizing;
    uint rowGap;       // The bytes to leave between rows of slices.
    uint budget;       // In bytes, for the slices alone.
    uint fixedScaler;  // Or 0, to use the least that serves.
    uint firstIndex;   // Of the window.
    uint windowState;
    uint longest;  // In bits: a High Quality component at the first index, or a lossless Low Delay slice.
    uint surveyedBytes[surveyedIndices];
};

// Bytes that the host has written for a packet.
struct Insert {
    Address to;
    uint offset;
    uint size;
};

struct InsertArguments {
    Address inserts;
    Address bytes;
    uint count;
    uint unused;
};

VULCINE_END_SHARED
#endif
