// What the host tells the shaders that encode APV.
//
// For a bit rate, a *survey* of some blocks at every QP *aims* a window of two neighbouring QPs. Every block
// is *measured* at both and *placed* in its stream, and the finer QP is *allocated* to as many streams as
// fit. For a fixed QP the window holds only that.
#ifndef VULCINE_CODECS_APV_ENCODE_H
#define VULCINE_CODECS_APV_ENCODE_H

#include "codecs/apv/apv.h"
#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine::apv)

const uint mostQps = 76;

// 9.4: what every level allows, across and down.
const uint mostTilesAlong = 20;

// The streams are in the order of the packet. Each has whole chunks, and blocks are numbered through them
// all.
struct StreamPlan {
    Tile tile;
    uint component;
    uint firstChunk;
};

// One block at one QP. The code of its first AC level depends on an earlier block, so `place` adds that.
struct BlockMeasure {
    uint bits;        // Becomes the bits of the stream before the block.
    uint firstLevel;  // Its magnitude, or 0 if there is none. Becomes the parameter of its code.
};

struct Allotment {
    uint sizes[2];  // By the parity of the QP.
    uint qp;
    uint offset;  // Of its data, from the frame's first tile.
};

// What last happened to the window of a frame.
const uint windowAimed = 0;
const uint windowMovedFiner = 1;
const uint windowMovedCoarser = 2;
const uint windowSettled = 3;

struct FrameJob {
    Picture picture;
    Address coefficients;  // 16-bit, by chunk, eighth of the scan, and block.
    Address measures;      // By the parity of the QP, and block.
    Address allotments;
    Address tiles;    // Zeros, to which the bits are added.
    uint64_t budget;  // For its streams, in bytes.
    uint64_t tileBytes;
    uint window;  // Its finer QP.
    uint windowState;
    uint surveyBits[mostQps];
};

struct EncodeArguments {
    Address jobs;
    Address streams;
    Address streamOfChunk;
    SampleFormat format;
    uint streamCount;
    uint chunkCount;
    uint surveyBlocks;
    uint width;
    uint height;
    uint lambda;  // The squared error that a bit is worth, in 256ths of a squared quantiser step.
    uint unused;
};

VULCINE_END_SHARED
#endif
