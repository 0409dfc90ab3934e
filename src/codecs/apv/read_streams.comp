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

// Enough for runs of 63 and differences of 65,535.
const uint longestRunPrefix = 7;
const uint longestLevelPrefix = 17;
const uint mostTokenBits = 2 * 32 + 1;

const uint chunkPositions = 64 * chunkBlocks;

// The number in the top `count` bits, which may be none.
uint topBits(uint bits, uint count) {
    return bitsAcross(0, bits, count);
}

struct Code {
    uint value;
    uint size;
};

// By k and a code's first byte: `offset << 12 | signedSize << 6 | size`. Its value is its bits plus the
// offset, and as a DC difference it takes `signedSize`. A code whose prefix is longer has a size of 32. The
// last row stands for no code at all.
const uint noCode = 6;
shared int shortCodes[(noCode + 1) * 256];

void fillShortCodes() {
    for (uint i = gl_LocalInvocationIndex; i < shortCodes.length(); i += laneCount) {
        const CodeShape code = shapeOfCode(i << 24, i / 256, 8);
        const uint head = topBits(i << 24, code.prefix) << code.suffix;
        const uint size = code.prefix == 8 ? 32 : code.prefix + code.suffix;
        const bool zero = code.prefix == 1 && topBits(i << 24, size) == head;
        shortCodes[i] =
            i / 256 == noCode ? 0 : int(code.offset - head << 12 | size + uint(!zero) << 6 | size);
    }
    barrier();
}

int lookUp(uint bits, uint k) {
    return shortCodes[256 * k + (bits >> 24)];
}

uint valueOf(uint bits, int entry) {
    return topBits(bits, entry) + (entry >> 12);
}

// A block whose last coefficient is coded has no run after it.
bool hasRun(ReadingState state) {
    return state.next != state.blockEnd;
}

Code peekRun(ReadingState state, uint bits) {
    const CodeShape code = shapeOfCode(bits, state.runK, longestRunPrefix);
    if (!hasRun(state)) return Code(0, 0);
    return Code(topBits(bits << code.prefix, code.suffix) + code.offset, code.prefix + code.suffix);
}

void adapt(inout ReadingState state, bool isDc, uint run, uint magnitude) {
    const uint levelK = levelParameter(magnitude);
    state.firstLevelK = mix(state.firstLevelK, levelK, state.afterDc != 0 && !isDc);
    state.levelK = mix(levelK, state.firstLevelK, isDc);
    state.runK = mix(runParameter(run), 0u, isDc);
    state.dcK = mix(state.dcK, dcParameter(magnitude), isDc);
    state.afterDc = uint(isDc);
}

// Returns whether a DC difference follows the run.
bool passRun(inout ReadingState state, uint zeros) {
    const uint reached = state.next + zeros;
    const bool isDc = reached >= state.blockEnd;
    const uint position = min(reached, state.blockEnd);
    state.overshoot |= reached ^ position;
    state.next = position + 1;
    state.blockEnd = mix(state.blockEnd, state.blockEnd + 64, isDc);
    return isDc;
}

// The sign is the top bit of `following`.
uint tokenOf(inout ReadingState state, bool isDc, uint zeros, uint magnitude, uint following) {
    const int level = mix(int(magnitude), -int(magnitude), int(following) < 0);
    state.dc = mix(state.dc, state.dc + level, isDc);
    adapt(state, isDc, zeros, magnitude);
    return mix(level, state.dc, isDc) << positionBits | (state.next - 1) % (1 << positionBits);
}

uint readToken(inout ReadingState state, inout BitReader reader) {
    const Code run = peekRun(state, peekBits(reader));
    reader.used += run.size;
    const bool isDc = passRun(state, run.value);
    const CodeShape code = shapeOfCode(peekBits(reader), isDc ? state.dcK : state.levelK, longestLevelPrefix);
    reader.used += code.prefix;
    const uint magnitude = readBits(reader, code.suffix) + code.offset + uint(!isDc);
    const uint following = peekBits(reader);
    reader.used += min(magnitude, 1);
    return tokenOf(state, isDc, run.value, magnitude, following);
}

// The same by table, if the token has under 32 bits. Its size is added to `sizes` with
// a bitwise or. `bits` are the next of the stream, before and after.
uint readShortToken(inout ReadingState state, inout BitReader reader, inout uint bits, inout uint sizes) {
    const uint laterBits = peekBits(reader, 1);
    const int run = lookUp(bits, mix(noCode, state.runK, hasRun(state)));
    const uint zeros = valueOf(bits, run);
    const uint levelBits = bits << (run & 31);
    // Both are fetched, so that neither waits to learn which is due.
    const int asLevel = lookUp(levelBits, state.levelK);
    const int asDc = lookUp(levelBits, state.dcK);
    const bool isDc = passRun(state, zeros);
    const uint size = (run & 63) + mix((asLevel & 63) + 1, asDc >> 6 & 63, isDc);
    const int level = mix(asLevel, asDc, isDc);
    bits = bitsAcross(bits, laterBits, size);
    reader.used += size;
    sizes |= size;
    return tokenOf(state, isDc, zeros, valueOf(levelBits, level) + uint(!isDc), levelBits << (level & 31));
}

uvec4 readQuad(inout ReadingState state, inout BitReader reader) {
    reserveBits(reader, 4 * mostTokenBits);
    const ReadingState before = state;
    const uint start = reader.used;
    uint bits = peekBits(reader);
    uint sizes = 0;
    uvec4 tokens;
    [[unroll]] for (uint i = 0; i < 4; ++i) tokens[i] = readShortToken(state, reader, bits, sizes);
    if (sizes < 32) return tokens;

    state = before;
    reader.used = start;
    [[dont_unroll]] for (uint i = 0; i < 4; ++i) tokens = uvec4(tokens.yzw, readToken(state, reader));
    return tokens;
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
        const uvec4 tokens = readQuad(state, reader);
        Quads(stream.tokens).at[state.tokenCount / 4] = tokens;
        state.tokenCount += 4;
        noteChunk(state, stream);
    }
}

// Returns whether the last block ended just where it should.
bool readLastBlocks(inout ReadingState state, inout BitReader reader, CodedStream stream, uint end) {
    while (state.tokenCount < stream.tokenRoom) {
        reserveBits(reader, mostTokenBits);
        const Code run = peekRun(state, peekBits(reader));
        if (state.blockEnd == end && state.next + run.value >= end) {
            reader.used += run.size;
            return state.next + run.value == end;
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
    fillShortCodes();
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
