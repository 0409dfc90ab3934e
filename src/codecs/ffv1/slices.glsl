// Where a step finds its slices, and their samples in `lines`.

#include "codecs/ffv1/ffv1.h"
#include "picture/samples.glsl"

ARRAY_VIEW(Slices, Slice, 8);
ARRAY_VIEW(Pictures, Picture, 8);
ARRAY_VIEW(Lines, int, 4);
ARGUMENTS(Step);

// 4.7.2, 4.8.1: the part of a plane that a slice covers.
struct Area {
    uint x;
    uint y;
    uint width;
    uint height;
};

Area areaOf(Slice slice, uint shiftX, uint shiftY) {
    return Area(slice.x >> shiftX, slice.y >> shiftY, (slice.width + (1u << shiftX) - 1) >> shiftX,
                (slice.height + (1u << shiftY) - 1) >> shiftY);
}

Area stepArea(Slice slice) {
    return areaOf(slice, args.shiftX, args.shiftY);
}

// The row after the last that this step codes.
uint endRow(Area area) {
    return max(min(args.firstRow + args.rowCount, area.height), args.firstRow);
}

uint contextPlane(uint plane) {
    return args.contextPlanes >> 8 * plane & 255;
}

uint bitsOf(Slice slice, uint plane) {
    return slice.bits >> 8 * plane & 255;
}

uint setOf(Slice slice, uint plane) {
    return slice.sets >> 8 * contextPlane(plane) & 255;
}

// A slice's words of `lines`. Its n-th is at `lineIndex(n)`.
Lines linesOf(uint slice) {
    const uint lane = slice & ((1u << args.lanesLog2) - 1);
    return Lines(args.lines + 4 * (uint64_t(slice - lane) * args.sliceWords + lane));
}

uint lineIndex(uint word) {
    return word << args.lanesLog2;
}

// The decoder keeps rows in a ring, so that each step finds the two before its own.
uint ringLine(uint row, uint planeOfStep) {
    return (row % args.ringRows * args.planeCount + planeOfStep) * args.pitch;
}

Lines ringSamples(Lines lines, uint row, uint planeOfStep) {
    return Lines(Address(lines) + 4 * lineIndex(ringLine(row, planeOfStep)));
}

// For the passes between frames and lines: the slice and column of this invocation, if it has one.
bool tilePosition(out uint slice, out uint column) {
    const uint tilesAcross = divideUp(args.pitch, tileColumns);
    slice = linearGroup() / tilesAcross * tileSlices + gl_LocalInvocationIndex % tileSlices;
    column = linearGroup() % tilesAcross * tileColumns + gl_LocalInvocationIndex / tileSlices;
    return slice < args.sliceCount;
}
