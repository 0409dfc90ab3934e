// What FFV1's host code and shaders share. Clause numbers are those of RFC 9043, and "version 4"
// means its draft successor as FFmpeg 9 writes it.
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

// Version 4, ec = 2: the CRC starts from crcref and ends on it. That is the same as to put this word
// before the data, and to add it to the parity.
const uint crcrefWord = 0x9681D88C;

// A tile of the passes between frames and lines: this many slices, by this many columns of each.
const uint tileSlices = 8;
const uint tileColumns = 16;

// The encoder chooses among this many Quantization Table Sets.
const uint encoderSets = 4;

// Slice::flags.
const uint startsAfresh = 1;  // Its contexts are reset first.
const uint crcMismatch = 2;
const uint largeErrorSum = 4;   // A Golomb-Rice context outgrew 16 bits.
const uint rawSamples = 8;      // Version 4: slice_coding_mode 1.
const uint remapped = 16;       // Version 4: samples are indexes into tables of the values that occur.
const uint flippedFloats = 32;  // Version 4: remap_mode 2.
const uint invalidRemap = 64;

// Step::flags.
const uint signedSamples = 1;     // 3.3.1
const uint swappedGreenBlue = 2;  // 3.7.2.1
const uint lastStep = 4;
const uint transformed = 8;  // 3.7.2: the planes are RGB or Bayer, and have a colour transform.
const uint spareBit = 16;    // Before version 4.8, their luma and alpha have a bit more than they need.
const uint golombSamples = 32;

// Where a slice's entropy coder stands. It is saved between steps.
struct CoderState {
    uint low;  // Of the range coder, like the next.
    uint range;
    uint runIndex;  // Of the Golomb-Rice coder.
    uint position;  // Bytes read, or pairs of bytes written.
    uint bitCount;  // Bits read beyond `position`, or not yet written.
    uint bits;      // Those not yet written.
    uint held;      // See CarryWriter.
    uint size;      // Of the encoder's finished slice, without the footer.
};

struct Slice {
    Address bytes;
    Address states;
    Address remap;   // A RemapState.
    Address values;  // Of the remap tables, as keys: `valueRoom` for each plane.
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
    uint bits;          // 3.8: of a coded sample of each plane, a byte each. With 0, none is coded.
    uint chromaOffset;  // 3.7.2: what is added to Cb and Cr.
    uint weights;       // Of Cb in luma, and in the next byte of Cr, in quarters.
    uint valueRoom;
};

VULCINE_INLINE uint bitsToCount(uint count) {
    uint bits = 0;
    while (bits < 31 && (1u << bits) < count) ++bits;
    return bits;
}

// Slice::bits, from how many values each plane can take. `flags` are the step's.
VULCINE_INLINE uint planeBits(uint first, uint second, uint third, uint fourth, uint flags, bool isRaw,
                              bool isBayer) {
    uint spare = 0;
    if ((flags & transformed) != 0 && !isRaw) {
        const uint largerChroma = second > third ? second : third;
        second += first;
        third += first;
        fourth += isBayer ? first : 0;
        first = first > largerChroma ? first : largerChroma;
        spare = (flags & spareBit) == 0 ? 0 : isBayer ? 0x00000001 : 0x01000001;
    }
    return spare + (bitsToCount(first) | bitsToCount(second) << 8 | bitsToCount(third) << 16 |
                    bitsToCount(fourth) << 24);
}

// One step codes a band of rows of every slice: of one plane, or for RGB of all, line by line (4.7).
// Between the frames and the coder lies `lines`, where the slices of a subgroup are interleaved.
struct Step {
    Address slices;
    Address pictures;
    Address lines;
    Address transitions;   // For each state, its successor after a 0, and in the next byte after a 1.
    Address quantization;  // 16-bit values by input, then set, then difference.
    Address headers;       // The encoder's SliceHeaders.
    Address unfinished;    // Set by a slice whose remap tables need another submission.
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
    uint depth;  // Of a sample in the frame.
    uint flags;
    uint framePlanes;  // The planes that all steps together code.
    uint unused;
    uint contextPlanes;  // 3.6: for each plane, a byte that says whose contexts it uses.
};

struct PrepareArguments {
    Address slices;
    Address initialStates;  // By set, then context; or 0 where they are all the default.
    Address crcTables;      // 0 where slices have no CRC.
    uint sliceCount;
    uint contextPlanes;
    uint initialContexts;  // For each set in `initialStates`.
    uint golomb;
    uint crcPrefix;
    uint unused;
};

// The values of 4.6 that all slices share, and how to choose a set.
struct SliceHeaders {
    uint columns;
    uint setIndexCount;
    uint pictureStructure;
    uint aspectNumerator;
    uint aspectDenominator;
    uint chromaShiftX;
    uint chromaShiftY;
    uint contextPlaneCount;
    uint version4Fields;                   // How many follow reset_contexts. 0 in version 3.
    uint activityLimits[encoderSets - 1];  // In 256ths of a bit: above each, the next set is used.
};

struct GatherArguments {
    Address slices;
    Address targets;  // Where each slice goes in its packet.
    Address crcTables;
    uint sliceCount;
    uint crcPrefix;
};

VULCINE_END_SHARED
#endif
