#version 460
#extension GL_GOOGLE_include_directive : require

// 5.3.2 and 7.1.1: a lane turns one part of a slice into a list of its coefficients that are not zero.
// The grid is slices by pictures by parts, so that luma, which takes longest, starts first.

#include "kernels/prelude.glsl"

#include "codecs/prores/codebooks.glsl"
#include "codecs/prores/coded_slices.glsl"

layout(local_size_x = decodingLanes) in;

shared uint runCodebooks[runContexts];
shared uint levelCodebooks[levelContexts];

struct TokenList {
    Quads quads;
    uvec4 latest;
    uint count;
};

void append(inout TokenList list, uint token) {
    list.latest = uvec4(list.latest.yzw, token);
    if (list.count % 4 == 3) list.quads.at[list.count / 4] = list.latest;
    ++list.count;
}

uint tokenOf(int level, uint position) {
    return level << positionBits | position;
}

bool decodeDc(inout BitReader reader, inout TokenList list, uint blocks) {
    uint longest = 0;
    int level = valueOf(readCodeword(reader, firstDcCodebook, longest));
    append(list, tokenOf(level, 0));
    int difference = initialDcDifference;
    for (uint block = 1; block < blocks; ++block) {
        const int coded = valueOf(readCodeword(reader, dcCodebook(difference), longest));
        difference = difference < 0 ? -coded : coded;
        level += difference;
        append(list, tokenOf(level, block));
    }
    return longest <= 32;
}

// Reads up to the first 32 zero bits, or a position from `end` on, and returns the last position.
// A code that is too long gives a position past any block.
uint decodeAc(inout BitReader reader, inout TokenList list, uint blocks, uint end) {
    uint position = blocks - 1;
    uint runBook = runCodebook(initialRun);
    uint levelBook = levelCodebook(initialLevelSymbol);
    refill(reader);
    for (uint bits = peekBits(reader); bits != 0; bits = peekBits(reader)) {
        uint runSize;
        uint levelSize;
        const uint run = decodeCodeword(bits, runBook, runSize);
        bits <<= runSize & 31;
        uint symbol = decodeCodeword(bits, levelBook, levelSize);
        position += run + 1;
        // Nearly always a run, its level and its sign all lie in the same 32 bits.
        if (runSize + levelSize > 31) {
            reader.used += min(runSize, 32);
            refill(reader);
            bits = peekBits(reader);
            symbol = decodeCodeword(bits, levelBook, levelSize);
            if (max(runSize, levelSize) > 31) position = ~0u;
            runSize = 0;
        }
        if (position >= end) break;
        reader.used += runSize + levelSize + 1;
        runBook = runCodebooks[min(run, runContexts - 1)];
        levelBook = levelCodebooks[min(symbol, levelContexts - 1)];
        append(list, tokenOf(int(bits << levelSize) < 0 ? ~int(symbol) : int(symbol) + 1, position));
        refill(reader);
    }
    return position;
}

// Both scans start with the square of lowest frequencies, so a reduced picture needs only their start.
bool decodePart(CodedPart coded, inout TokenList list, uint blocks) {
    BitReader reader = openBits(coded.data, coded.size, 0, 0);
    if (!decodeDc(reader, list, blocks)) return false;
    const uint wanted = blockSize * blockSize * blocks;
    const uint last = decodeAc(reader, list, blocks, wanted);
    const uvec2 reached = readPosition(reader);
    const uint bitsLeft = 8 * (coded.size - reached.x) - reached.y;
    return last < wanted ? bitsLeft < 32 : last < 64 * blocks;
}

void main() {
    const uint lane = gl_LocalInvocationIndex;
    if (lane < runContexts) runCodebooks[lane] = runCodebook(lane);
    if (lane < levelContexts) levelCodebooks[lane] = levelCodebook(lane);
    barrier();

    const CodedPicture picture = Pictures(args.pictures).at[gl_WorkGroupID.y];
    const uint slice = gl_GlobalInvocationID.x;
    const uint part = gl_WorkGroupID.z;
    const uint row = slice / picture.grid.columns;
    if (row >= picture.grid.rows) return;
    const SliceSpan span = spanOf(picture.grid, slice % picture.grid.columns);

    CodedPart coded = findPart(picture, slice, part);
    TokenList list = TokenList(tokensOf(picture, row, span, part), uvec4(0), 0);
    // Some encoders leave chroma empty for a grey picture.
    const bool present = coded.fault == 0 && (coded.size > 0 || part == 0);
    if (present && !decodePart(coded, list, 1 << log2BlocksOf(part, span.log2Length))) {
        coded.fault = coefficientsAreInvalid;
    }
    while (list.count % 4 != 0) append(list, list.latest.w);
    Words(picture.summaries).at[4 * slice + part] = list.count / 4;
    if (part == 0) Words(picture.summaries).at[4 * slice + 3] = coded.qScale;
    reportFault(picture, slice, coded.fault);
}
