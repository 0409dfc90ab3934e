// What the host tells the shaders that decode ProRes.
#ifndef VULCINE_CODECS_PRORES_DECODE_H
#define VULCINE_CODECS_PRORES_DECODE_H

#include "codecs/prores/prores.h"
#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine::prores)

const uint decodingLanes = 64;

// Why a slice is damaged.
const uint sliceIsCut = 1;
const uint sliceHeaderIsInvalid = 2;
const uint coefficientsAreInvalid = 3;
const uint alphaIsInvalid = 4;

// A frame or one field of it.
struct CodedPicture {
    Picture target;
    Address packet;
    Address sliceStarts;  // A word for each slice, and one for the end of the last.
    Address scans;        // For luma, then chroma: 64 times `weight << 8 | place`, in the order of the scan.
    Address tokens;       // Room for every coefficient, as `level << positionBits | position`.
    Address summaries;    // Four words for each slice: the quads of tokens in each part, then qScale.
    Address faults;       // A byte for each slice, which starts as 0.
    SliceGrid grid;
    uint end;        // Of the bytes that the slices may take.
    uint codedRows;  // Of pixels.
    uint width;      // Of the target.
    uint height;
};

const uint positionBits = 11;

// The tokens that a block has room for, where its picture has `size` samples a side. They are written in
// quads, which repeats fill up.
VULCINE_INLINE uint tokenRoomOf(uint size) {
    return size * size / 2 * 2 + 4;
}

struct DecodeArguments {
    Address pictures;
};

VULCINE_END_SHARED
#endif
