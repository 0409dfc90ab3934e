// What the host tells the shaders that decode APV.
#ifndef VULCINE_CODECS_APV_DECODE_H
#define VULCINE_CODECS_APV_DECODE_H

#include "codecs/apv/apv.h"
#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine::apv)

// A token is `level << 16 | position`. Positions count 64 to a block through a stream, and wrap.
const uint positionBits = 16;

// Why a tile is damaged.
const uint coefficientsAreInvalid = 1;
const uint tileIsMissing = 2;

struct CodedStream {
    Address data;
    Address tokens;     // One for each DC, and each other coefficient that is not zero.
    Address chunkEnds;  // For each chunk, a count of tokens that covers it and at most four more.
    Address fault;      // A byte that starts as 0.
    Tile tile;
    uint size;
    uint tokenRoom;  // A multiple of 4.
    uint component;
    uint qp;
};

// What reading a stream has to remember between tokens, and so between submissions.
struct ReadingState {
    uint next;      // The position after the last token.
    uint blockEnd;  // The position of the next DC.
    int dc;
    uint dcK;
    uint runK;
    uint levelK;
    uint firstLevelK;  // What the first AC level of the next block is coded with.
    uint afterDc;
    uint overshoot;  // Not 0 once a run has passed the end of its block.
    uint tokenCount;
    uint chunk;
    uint bytesRead;
    uint bitsRead;
    uint finished;
};

struct ReadArguments {
    Address streams;
    Address states;
    SampleFormat format;
    uint streamCount;
    uint firstToken;  // This submission's share of every stream.
    uint endToken;
};

struct ReconstructArguments {
    Picture target;
    Address streams;
    Address scans;  // For each component: 64 times `weight << 8 | place`, in the order of the scan.
    SampleFormat format;
    uint streamCount;
    uint chunksEach;  // Of the longest stream.
    uint left;        // The part of the coded picture that the target holds.
    uint top;
    uint width;
    uint height;
    uint unused;
};

VULCINE_END_SHARED
#endif
