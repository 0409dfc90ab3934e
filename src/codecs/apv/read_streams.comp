#version 460
#extension GL_GOOGLE_include_directive : require

// 5.3.14 to 5.3.16: a lane turns a stream into a list of tokens.
// A DC difference is read as if it were the level after the run that ends the block before it. So every
// token takes the same steps, and lanes never wait for each other at the end of a block.

#include "kernels/prelude.glsl"

#include "codecs/apv/codes.glsl"
#include "codecs/apv/decode.h"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint laneCount = 1;  // Must be the same.

uint ownLane() {
    return gl_LocalInvocationIndex;
}

#include "kernels/bit_reader.glsl"

ARGUMENTS(ReadArguments);
ARRAY_VIEW(Streams, CodedStream, 8);
ARRAY_VIEW(States, ReadingState, 4);

#include "codecs/apv/blocks.glsl"

// Enough for runs of 63 and differences of 65,535. Together they fit a word.
const uint longestRunPrefix = 7;
const uint longestLevelPrefix = 17;
const uint mostTokenBits = 2 * (longestRunPrefix + longestLevelPrefix) + 6;

const uint chunkPositions = 64 * chunkBlocks;

// The number in the top `count` bits, which may be none.
uint topBits(uint bits, uint count) {
    return bitsAcross(0, bits, count);
}

struct Run {
    uint zeros;
    uint size;
};

// A block whose last coefficient is coded has no run after it.
Run peekRun(ReadingState state, uint bits) {
    const CodeShape code = shapeOfCode(bits, state.runK, longestRunPrefix);
    const bool present = state.next != state.blockEnd;
    return Run(mix(0u, topBits(bits << code.prefix, code.suffix) + code.offset, present),
               mix(0u, code.prefix + code.suffix, present));
}

void adapt(inout ReadingState state, bool isDc, uint run, uint magnitude) {
    const uint levelK = levelParameter(magnitude);
    state.firstLevelK = mix(state.firstLevelK, levelK, state.afterDc != 0 && !isDc);
    state.levelK = mix(levelK, state.firstLevelK, isDc);
    state.runK = mix(runParameter(run), 0u, isDc);
    state.dcK = mix(state.dcK, dcParameter(magnitude), isDc);
    state.afterDc = uint(isDc);
}

uint readToken(inout ReadingState state, inout BitReader reader) {
    const uint bits = peekBits(reader);
    const uint laterBits = peekBits(reader, 1);
    const Run run = peekRun(state, bits);
    const uint reached = state.next + run.zeros;
    const bool isDc = reached >= state.blockEnd;
    const uint position = min(reached, state.blockEnd);
    state.overshoot |= reached ^ position;
    state.next = position + 1;
    state.blockEnd = mix(state.blockEnd, state.blockEnd + 64, isDc);

    const CodeShape code = shapeOfCode(bitsAcross(bits, laterBits, run.size),
                                       mix(state.levelK, state.dcK, isDc), longestLevelPrefix);
    const uint suffix = bitsAcross(bits, laterBits, run.size + code.prefix);
    const uint magnitude = topBits(suffix, code.suffix) + code.offset + uint(!isDc);
    const bool negative = int(suffix << code.suffix) < 0;
    reader.used += run.size + code.prefix + code.suffix + min(magnitude, 1);

    const int level = mix(int(magnitude), -int(magnitude), negative);
    state.dc = mix(state.dc, state.dc + level, isDc);
    adapt(state, isDc, run.zeros, magnitude);
    return mix(level, state.dc, isDc) << positionBits | position % (1 << positionBits);
}

void noteChunk(inout ReadingState state, CodedStream stream) {
    const uint chunk = (state.next - 1) / chunkPositions;
    if (chunk != state.chunk) Words(stream.chunkEnds).at[state.chunk] = state.tokenCount;
    state.chunk = chunk;
}

// Four tokens at a time, for as long as they cannot pass the last block.
void readQuads(inout ReadingState state, inout BitReader reader, CodedStream stream, uint end) {
    const uint endToken = min(args.endToken, stream.tokenRoom);
    while (state.blockEnd + 4 * 64 <= end && state.tokenCount < endToken) {
        reserveBits(reader, 4 * mostTokenBits);
        uvec4 tokens;
        [[unroll]] for (uint i = 0; i < 4; ++i) tokens[i] = readToken(state, reader);
        Quads(stream.tokens).at[state.tokenCount / 4] = tokens;
        state.tokenCount += 4;
        noteChunk(state, stream);
    }
}

// Returns whether the last block ended just where it should.
bool readLastBlocks(inout ReadingState state, inout BitReader reader, CodedStream stream, uint end) {
    while (state.tokenCount < stream.tokenRoom) {
        reserveBits(reader, mostTokenBits);
        const Run run = peekRun(state, peekBits(reader));
        if (state.blockEnd == end && state.next + run.zeros >= end) {
            reader.used += run.size;
            return state.next + run.zeros == end;
        }
        Words(stream.tokens).at[state.tokenCount++] = readToken(state, reader);
        noteChunk(state, stream);
    }
    return false;
}

// Only zeros may follow the last code. The chunks of a stream that breaks off are left empty.
void finish(inout ReadingState state, inout BitReader reader, CodedStream stream, uint end) {
    const bool ended = readLastBlocks(state, reader, stream, end);
    for (uint chunk = state.chunk; chunk < divideUp(end, chunkPositions); ++chunk) {
        Words(stream.chunkEnds).at[chunk] = state.tokenCount;
    }
    const uvec2 reached = readPosition(reader);
    const bool fits = reached.x + min(reached.y, 1) <= stream.size;
    if (!ended || !fits || state.overshoot != 0 || peekBits(reader) != 0)
        Bytes(stream.fault).at[0] = uint8_t(coefficientsAreInvalid);
    state.finished = 1;
}

void main() {
    const uint number = linearGroup() * laneCount + ownLane();
    if (number >= args.streamCount) return;
    ReadingState state =
        ReadingState(0, 0, 0, dcParameter(initialDcDifference), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    if (args.firstToken != 0) state = States(args.states).at[number];
    if (state.finished != 0) return;

    const CodedStream stream = Streams(args.streams).at[number];
    const uint end = 64 * blocksInTile(stream.tile, shiftOf(stream.component));
    BitReader reader = openBits(stream.data, stream.size, state.bytesRead, state.bitsRead);
    readQuads(state, reader, stream, end);
    if (state.tokenCount < args.endToken || args.endToken >= stream.tokenRoom)
        finish(state, reader, stream, end);

    const uvec2 reached = readPosition(reader);
    state.bytesRead = reached.x;
    state.bitsRead = reached.y;
    States(args.states).at[number] = state;
}
