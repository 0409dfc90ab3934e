// What FFV1's host code and shaders share. Clause numbers are those of RFC 9043.
#ifndef VULCINE_CODECS_FFV1_FFV1_H
#define VULCINE_CODECS_FFV1_FFV1_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine::ffv1)

// 3.8.1.2: a context of the range coder is 32 one-byte states. On the device they are reordered so
// that differences under 16 change only the first 16.
const uint rangeContextBytes = 32;
const uint zeroSlot = 0;
VULCINE_INLINE uint exponentSlot(uint index) {
    return index < 7 ? 1 + index : 9 + index;
}
VULCINE_INLINE uint mantissaSlot(uint index) {
    return index < 4 ? 8 + index : index < 9 ? 15 + index : 31;
}
VULCINE_INLINE uint signSlot(uint exponent) {
    return exponent < 4 ? 12 + exponent : 20 + exponent;
}

// 3.8.2.4: a context of the Golomb-Rice coder is error_sum, then count, bias and drift a byte each.
const uint golombContextBytes = 8;

// 3.8.1.1.1: the state of the symbol that ends a range-coded stream.
const uint sentinelState = 129;

// 4.9: slice_size, then error_status and slice_crc_parity if there are CRCs.
const uint sliceSizeBytes = 3;
const uint crcFooterBytes = 8;

// A tile of the passes between frames and lines: this many slices, by this many columns of each.
const uint tileSlices = 8;
const uint tileColumns = 16;

// The encoder chooses among this many Quantization Table Sets.
const uint encoderSets = 4;

// Slice::flags.
const uint startsAfresh = 1;  // Its contexts are reset first.
const uint crcMismatch = 2;
const uint largeErrorSum = 4;  // A Golomb-Rice context outgrew 16 bits.

// Step::flags.
const uint signedSamples = 1;     // 3.3.1
const uint swappedGreenBlue = 2;  // 3.7.2.1
const uint lastStep = 4;

// Where a slice's entropy coder stands. It is saved between steps.
struct CoderState {
    uint low;  // Of the range coder, like the next.
    uint range;
    uint runIndex;  // Of the Golomb-Rice coder.
    uint position;  // Bytes read, or pairs of bytes written.
    uint bitCount;  // Bits read beyond `position`, or not yet written.
    uint bits;      // Those not yet written.
    uint held;      // See BitWriter.
    uint size;      // Of the encoder's finished slice, without the footer.
};

struct Slice {
    Address bytes;
    Address states;
    CoderState coder;
    uint size;      // Of `bytes`: the coded slice without its footer, or the room for one.
    uint contexts;  // `states` has room for this many, for each of luma, chroma and alpha.
    uint sets;      // 4.6.6: quant_table_set_index of luma, chroma and alpha, a byte each.
    uint flags;
    uint picture;
    uint cell;  // Its place in the slice raster.
    uint x;     // In pixels, like the next three.
    uint y;
    uint width;
    uint height;
};

// One step codes a band of rows of every slice: of one plane, or for RGB of all, line by line (4.7).
// Between the frames and the coder lies `lines`, where the slices of a subgroup are interleaved.
struct Step {
    Address slices;
    Address pictures;
    Address lines;
    Address transitions;   // For each state, its successor after a 0, and in the next byte after a 1.
    Address quantization;  // 16-bit values by input, then set, then difference.
    Address headers;       // The encoder's SliceHeaders.
    uint sliceCount;
    uint lanesLog2;   // Slices to a subgroup.
    uint sliceWords;  // Of `lines`, for each slice.
    uint pitch;       // The widest slice.
    uint ringRows;    // The rows that `lines` holds.
    uint firstRow;
    uint rowCount;
    uint firstPlane;
    uint planeCount;
    uint shiftX;  // Subsampling of these planes.
    uint shiftY;
    uint bits;  // 3.8: of a coded sample.
    uint flags;
    uint unused;
};

struct PrepareArguments {
    Address slices;
    Address initialStates;  // By set, then context; or 0 where they are all the default.
    Address crcTables;      // 0 where slices have no CRC.
    uint sliceCount;
    uint contextPlanes;
    uint initialContexts;  // For each set in `initialStates`.
    uint golomb;
};

// The values of 4.6 that all slices share, and how to choose a set.
struct SliceHeaders {
    uint columns;
    uint setIndexCount;
    uint pictureStructure;
    uint aspectNumerator;
    uint aspectDenominator;
    uint planeCount;
    uint chromaShiftX;
    uint chromaShiftY;
    uint golomb;
    uint activityLimits[encoderSets - 1];  // In 256ths of a bit: above each, the next set is used.
};

struct GatherArguments {
    Address slices;
    Address targets;  // Where each slice goes in its packet.
    Address crcTables;
    uint sliceCount;
    uint unused;
};

VULCINE_END_SHARED
#endif
