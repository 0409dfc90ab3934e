#version 460
#extension GL_GOOGLE_include_directive : require

// 5.3.2 and 7.1.1: a lane turns one part of a slice into a list of its coefficients that are not zero.
// The grid is slices by pictures by parts, so that luma, which takes longest, starts first.

#include "kernels/prelude.glsl"

#include "codecs/prores/codebooks.glsl"
#include "codecs/prores/coded_slices.glsl"
#include "kernels/bit_reader.glsl"

layout(local_size_x = decodingLanes) in;

// By context and the top bit that is set: a codeword's `offset << 8 | size`. The runs come first.
// One that is too long to be valid has `tooLong` set, and ends a part if it is a run.
const uint kindsInContext = 33;
const int tooLong = 1 << 7;
shared int kinds[(runContexts + levelContexts) * kindsInContext];

void fillKinds() {
    for (uint i = gl_LocalInvocationIndex; i < kinds.length(); i += decodingLanes) {
        const uint context = i / kindsInContext;
        const uint book = context < runContexts ? runCodebook(context) : levelCodebook(context - runContexts);
        const CodewordKind kind = kindOfCodeword(32 - i % kindsInContext, book);
        kinds[i] = kind.size < 32 ? kind.offset << 8 | int(kind.size) : 1 << 8 + positionBits | tooLong | 1;
    }
    barrier();
}

// The codeword at the top of `bits`.
uint decodeInContext(uint bits, uint context, out int kind) {
    kind = kinds[context * kindsInContext + 1 + findMSB(bits)];
    return (bits >> (-kind & 31)) + (kind >> 8);
}

struct PartReader {
    BitReader bits;
    int flags;      // Of all the kinds that were read.
    uint position;  // Of the last coefficient.
    uint runContext;
    uint levelContext;
    uvec4 tokens;  // Those that are not new repeat earlier ones, which does no harm.
    Quads quads;
    uint quadCount;
};

void storeTokens(inout PartReader reader) {
    reader.quads.at[reader.quadCount++] = reader.tokens;
}

void decodeDc(inout PartReader reader, uint blocks) {
    int level = 0;
    int difference = initialDcDifference;
    for (uint block = 0; block < blocks; ++block) {
        reserveBits(reader.bits, 32);
        uint size;
        const int coded = valueOf(decodeCodeword(
            peekBits(reader.bits), block == 0 ? firstDcCodebook : dcCodebook(difference), size));
        reader.bits.used += min(size, 32);
        if (size > 32) reader.flags |= tooLong;
        level += difference < 0 ? -coded : coded;
        if (block > 0) difference = difference < 0 ? -coded : coded;
        const uint token = level << positionBits | block;
        reader.tokens = block == 0 ? uvec4(token) : uvec4(reader.tokens.yzw, token);
        if (block % 4 == 3 || block + 1 == blocks) storeTokens(reader);
    }
}

// Reads a run, a level and a sign, and returns the position that they lead to. From `end` on, where the zeros
// after the last code lead too, nothing is taken. So it may be called again, and needs no branch.
uint decodeAc(inout PartReader reader, uint end, inout uint token) {
    const uint bits = peekBits(reader.bits);
    int runKind;
    const uint run = decodeInContext(bits, reader.runContext, runKind);
    const uint levelBits = bitsAcross(bits, peekBits(reader.bits, 1), runKind);
    int levelKind;
    const uint symbol = decodeInContext(levelBits, runContexts + reader.levelContext, levelKind);
    const uint sign = uint(int(levelBits << (levelKind & 31)) >> 31);
    const uint position = reader.position + run + 1;

    const bool taken = position < end;
    reader.bits.used = mix(reader.bits.used, reader.bits.used + 1 + (runKind & 31) + (levelKind & 31), taken);
    reader.flags |= mix(0, levelKind, taken);
    reader.position = mix(reader.position, position, taken);
    reader.runContext = mix(reader.runContext, min(run, runContexts - 1), taken);
    reader.levelContext = min(symbol, levelContexts - 1);
    token = mix(token, ((symbol ^ sign) + 1 + sign << positionBits) + position, taken);
    return position;
}

// Returns the position that ended it.
uint decodeAllAc(inout PartReader reader, uint end) {
    uint position;
    do {
        reserveBits(reader.bits, 4 * 64);
        [[unroll]] for (uint i = 0; i < 4; ++i) position = decodeAc(reader, end, reader.tokens[i]);
        storeTokens(reader);
    } while (position < end);
    return position;
}

// Both scans start with the square of lowest frequencies, so a reduced picture needs only their start.
bool decodePart(CodedPart coded, Quads quads, uint blocks, out uint quadCount) {
    PartReader reader = PartReader(openBits(coded.data, coded.size, 0, 0), 0, blocks - 1, initialRun,
                                   initialLevelSymbol, uvec4(0), quads, 0);
    decodeDc(reader, blocks);
    const uint next = decodeAllAc(reader, blockSize * blockSize * blocks);
    quadCount = reader.quadCount;

    const uvec2 reached = readPosition(reader.bits);
    const int bitsLeft = int(8 * (coded.size - reached.x) - reached.y);
    const bool ended = bitsLeft < 32 && peekBits(reader.bits) == 0;
    return (reader.flags & tooLong) == 0 && bitsLeft >= 0 && (ended || next < 64 * blocks);
}

void main() {
    fillKinds();
    const CodedPicture picture = Pictures(args.pictures).at[gl_WorkGroupID.y];
    const uint slice = gl_GlobalInvocationID.x;
    const uint part = gl_WorkGroupID.z;
    const uint row = slice / picture.grid.columns;
    if (row >= picture.grid.rows) return;
    const SliceSpan span = spanOf(picture.grid, slice % picture.grid.columns);

    CodedPart coded = findPart(picture, slice, part);
    uint quadCount = 0;
    // Some encoders leave chroma empty for a grey picture.
    const bool present = coded.fault == 0 && (coded.size > 0 || part == 0);
    if (present && !decodePart(coded, tokensOf(picture, row, span, part),
                               1 << log2BlocksOf(part, span.log2Length), quadCount)) {
        coded.fault = coefficientsAreInvalid;
    }
    Words(picture.summaries).at[4 * slice + part] = quadCount;
    if (part == 0) Words(picture.summaries).at[4 * slice + 3] = coded.qScale;
    reportFault(picture, slice, coded.fault);
}
