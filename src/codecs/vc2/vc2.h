// What the host tells the shaders of VC-2. Numbers in comments are clauses of SMPTE ST 2042-1:2017.
#ifndef VULCINE_CODECS_VC2_VC2_H
#define VULCINE_CODECS_VC2_VC2_H

#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine::vc2)

// 12.4.2
const uint deslauriersDubuc97 = 0;
const uint leGall53 = 1;
const uint deslauriersDubuc137 = 2;
const uint haarWithoutShift = 3;
const uint haarWithShift = 4;
const uint fidelity = 5;
const uint daubechies97 = 6;
const uint noWavelet = 7;  // For a direction in which a level does not split.

const uint componentCount = 3;
const uint mostLevels = 14;
const uint quantizerCount = 120;  // Any coarser would make a coefficient of over 30 bits.

// The shapes of workgroups. A tile of the transform is counted in pairs of samples.
const uint sliceLanes = 64;
const uint predictionLanes = 256;
const uint tilePairsDown = 8;
const uint synthesisPairsAcross = 64;  // With its margins.
const uint analysisPairsAcross = 32;

// A rectangle of 32-bit coefficients. Its rows start on multiples of 8, counted from a picture's first.
struct Subband {
    uint offset;
    uint stride;
    uint step;  // 2 where Cb and Cr alternate, as they do in a Low Delay slice.
    uint width;
    uint height;
    uint matrixEntry;
};

struct Component {
    Subband coded[1 + 3 * mostLevels];  // In the order of a slice.
    Subband lows[1 + mostLevels];       // What each level splits off. The last is only the padded size.
    Subband restoredDc;                 // The DC band as a decoder has it after prediction.
    uint width;
    uint height;
    uint depth;
    uint upShift;  // From that depth to the frame's.
};

// 13.3
struct Quantizer {
    uint factor;
    uint offset;
    uint reciprocal;
};

// All that the pictures of one dispatch have in common.
struct Geometry {
    Component components[componentCount];
    Quantizer quantizers[quantizerCount];
    uint subbandCount;
    uint slicesAcross;
    uint slicesDown;
};

// 12.4.5.2
struct SliceSizing {
    uint prefixBytes;  // High Quality has this and the next.
    uint scaler;
    uint numerator;  // Low Delay has this and the next.
    uint denominator;
};

// 13.5.3.2: the bytes of the Low Delay slices before one.
VULCINE_INLINE uint64_t bytesBefore(SliceSizing sizing, uint slice) {
    return uint64_t(slice) * sizing.numerator / sizing.denominator;
}

// A frame or a field.
struct PictureJob {
    Picture picture;
    Address coefficients;
    Address details;  // A SliceSource for the decoder, and a SliceTarget for the encoder.
};

struct StageArguments {
    Address geometry;
    Address jobs;
    uint level;         // From 0, the coarsest.
    uint firstHigh;     // Among the coded subbands, the first of that level.
    uint firstRows[2];  // Of luma and chroma.
    uint endRows[2];
    uint firstSlice;
    uint sliceCount;
};

VULCINE_END_SHARED
#endif
