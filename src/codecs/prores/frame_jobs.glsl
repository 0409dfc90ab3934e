// How the encoding shaders find a frame's slices and what they have made of them so far.

#include "codecs/prores/blocks.glsl"
#include "codecs/prores/encode.h"

layout(constant_id = 1) const uint depth = 10;
layout(constant_id = 2) const uint alphaBits = 0;
layout(constant_id = 3) const bool writing = false;  // Or else codes are only counted.
layout(constant_id = 4) const bool interlaced = false;

ARGUMENTS(EncodeArguments);
ARRAY_VIEW(Jobs, FrameJob, 8);
ARRAY_VIEW(Ladder, Rung, 8);
ARRAY_VIEW(Measurements, Measurement, 16);
ARRAY_VIEW(Allotments, Allotment, 8);

// Every grid has a layer for each frame.
#define JOB Jobs(args.jobs).at[gl_WorkGroupID.z]

const uint sampleBytes = (depth + 7) / 8;
const uint sliceHeaderBytes = alphaBits != 0 ? 8 : 6;

// Slices are numbered through both fields.
struct SlicePlace {
    uint picture;
    uint row;
    SliceSpan span;
};

SlicePlace placeOfSlice(uint slice) {
    const uint row = slice / args.grid.columns;
    const uint picture = uint(row >= args.grid.rows);
    return SlicePlace(picture, row - picture * args.grid.rows, spanOf(args.grid, slice % args.grid.columns));
}

Address coefficientsOf(uint slice, uint part) {
    return JOB.coefficients + uint64_t(slice * blocksInSlice + firstInvocationOf(part)) * (2 * 64);
}

uint cheapSliceBytes() {
    return args.budget / args.sliceCount / 3;
}

uint measurementIndex(uint slice, uint part, uint tried) {
    return (tried * colorParts + part) * args.sliceCount + slice;
}

// The bytes of a slice that come before a part.
uint offsetOfPart(Allotment allotment, uint part) {
    uint offset = sliceHeaderBytes;
    [[unroll]] for (uint i = 0; i <= alphaPart; ++i) offset += i < part ? allotment.sizes[i] : 0;
    return offset;
}

Address roomOf(Allotment allotment, uint slice, uint part) {
    return JOB.rooms + (allotment.offset + offsetOfPart(allotment, part) & ~3u) +
           roomMargin * (4 * slice + part);
}
