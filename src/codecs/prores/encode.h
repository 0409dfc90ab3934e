// What the host tells the shaders that encode ProRes.
//
// Rate control picks for each slice a *rung* on a ladder of ever coarser quantisers. A *survey* of a few
// slices finds the part of the ladder that suits the frame, every slice is *measured* on a window of rungs
// there, and the frame's bytes are *allocated* where they remove most error.
#ifndef VULCINE_CODECS_PRORES_ENCODE_H
#define VULCINE_CODECS_PRORES_ENCODE_H

#include "codecs/prores/prores.h"
#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine::prores)

const uint rungCount = 49;
const uint surveyedRungs = (rungCount + 1) / 2;  // Every other one.
const uint windowRungs = 3;

// One more rung, far finer than the window, is tried on slices that are cheap even there. Smooth slices would
// otherwise show bands wherever the rest of the frame is busy.
const uint triedRungs = windowRungs + 1;
const uint givenUp = 1 << 20;  // As the bytes of a part.

VULCINE_INLINE uint triedRung(uint window, uint number) {
    return number < windowRungs ? window + number : window / 3;
}

// The slices that a workgroup codes side by side.
const uint encodingLanes = 32;

// After the room of each part, which is written in whole words.
const uint roomMargin = 4;

const uint pictureHeaderBytes = 8;

struct Rung {
    uint quantizationIndex;
    uint lambda;  // The squared error that a bit is worth.
};

// What one part of a slice costs on one rung.
struct Measurement {
    uint64_t gain;  // How much less its squared error is than with no coefficients.
    uint bytes;
    uint unused;
};

// What was allocated to a slice.
struct Allotment {
    uint offset;  // The bytes of all the frame's slices before it.
    uint rung;
    uint sizes[4];
};

// Which way the window of a frame has last been moved.
const uint windowAimed = 0;
const uint windowMovedFiner = 1;
const uint windowMovedCoarser = 2;
const uint windowSettled = 3;

struct FrameJob {
    Picture pictures[2];
    Address coefficients;  // 16-bit, by slice, part, scan and block, as if every slice were a full one.
    Address measurements;  // By tried rung, part and slice.
    Address allotments;
    Address rooms;
    Address packet;  // After its frame header.
    uint window;     // Its finest rung.
    uint windowState;
    uint sliceBytes;  // Of all its slices.
    uint surveyBytes[surveyedRungs];
};

struct EncodeArguments {
    Address jobs;
    Address scans;  // As in decode.h.
    Address ladder;
    SliceGrid grid;   // Of each picture.
    uint sliceCount;  // Of the frame.
    uint width;
    uint heights[2];   // Of the pictures.
    uint budget;       // For the coefficients of a frame.
    uint surveyCount;  // The slices in the survey.
    uint surveyBudget;
    uint unused;
};

// One from each of `surveyCount` stretches of the frame, and not in step with its columns.
VULCINE_INLINE uint surveyedSlice(uint number, uint surveyCount, uint sliceCount) {
    const uint stretch = sliceCount / surveyCount;
    return number * stretch + number * (sliceCount % surveyCount) / surveyCount +
           (number * 0x9E3779B9U >> 8) % stretch;
}

VULCINE_END_SHARED
#endif
