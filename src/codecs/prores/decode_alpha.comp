#version 460
#extension GL_GOOGLE_include_directive : require

// 5.3.3 and 7.1.2: a lane decodes the alpha of one slice into the frame. The grid is slices by pictures.

#include "kernels/prelude.glsl"

#include "codecs/prores/codebooks.glsl"
#include "codecs/prores/coded_slices.glsl"
#include "kernels/bit_reader.glsl"
#include "picture/samples.glsl"

layout(local_size_x = decodingLanes) in;

const uint reduction = 8 / blockSize;

struct AlphaReader {
    BitReader bits;
    uint alpha;  // Only its low bits count.
    uint scaled;
    uint run;        // What is left of it.
    uint bytesUsed;  // Without the last run, which some encoders leave out when it is 1.
};

void readDifference(inout AlphaReader reader) {
    const uint smallBits = smallAlphaBits(alphaBits);
    const uint code = peekBits(reader.bits);
    const bool escaped = int(code) < 0;
    const uint magnitude = (code >> 31 - smallBits) + 1;
    const bool negative = (code >> 30 - smallBits & 1) != 0;
    reader.alpha += escaped ? code >> 31 - alphaBits : negative ? -magnitude : magnitude;
    reader.bits.used += 1 + (escaped ? alphaBits : smallBits + 1);
    reader.scaled = scaleAlpha(reader.alpha & (1u << alphaBits) - 1, alphaBits, depth);
    const uvec2 reached = readPosition(reader.bits);
    reader.bytesUsed = reached.x + min(reached.y, 1);
}

void readRun(inout AlphaReader reader) {
    const uint code = peekBits(reader.bits);
    const uint size =
        int(code) < 0 ? 1 : 1 + shortRunBits + (code >> 31 - shortRunBits == 0 ? longRunBits : 0);
    reader.run = int(code) < 0 ? 1 : (code >> 32 - size) + 1;
    reader.bits.used += size;
}

uint nextAlpha(inout AlphaReader reader) {
    if (reader.run == 0) {
        readDifference(reader);
        readRun(reader);
    }
    --reader.run;
    return reader.scaled;
}

// Of the rows so far that make one row of a reduced picture.
uint sums[reduction > 1 ? (2 << log2LongestSlice) * blockSize : 1];

// Reads eight values, and gives the means of the squares that they end. `rows` of those have been read.
void readEight(inout AlphaReader reader, uint column, uint rows, out uint means[8]) {
    reserveBits(reader.bits, 8 * (2 + alphaBits + shortRunBits + longRunBits));
    [[unroll]] for (uint i = 0; i < 8; ++i) means[i] = 0;
    [[unroll]] for (uint i = 0; i < 8; ++i) means[i / reduction] += nextAlpha(reader);
    if (reduction == 1) return;
    [[unroll]] for (uint i = 0; i < blockSize; ++i) {
        const uint sum = means[i] + (rows > 0 ? sums[column + i] : 0);
        sums[column + i] = sum;
        means[i] = (sum + (rows + 1) * reduction / 2) / ((rows + 1) * reduction);
    }
}

void main() {
    const CodedPicture picture = Pictures(args.pictures).at[gl_WorkGroupID.y];
    const uint slice = gl_GlobalInvocationID.x;
    const uint row = slice / picture.grid.columns;
    if (row >= picture.grid.rows) return;
    const SliceSpan span = spanOf(picture.grid, slice % picture.grid.columns);
    const CodedPart coded = findPart(picture, slice, alphaPart);
    if (coded.fault != 0) return;

    // A slice with no alpha data is one opaque run.
    AlphaReader reader = AlphaReader(openBits(coded.data, coded.size, 0, 0), ~0u, (1u << depth) - 1,
                                     coded.size == 0 ? ~0u : 0, 0);
    const uint top = row * macroblockSize;
    const uint left = 2 * span.first * blockSize;
    for (uint y = top; y < min(top + macroblockSize, picture.codedRows); ++y) {
        const Address target =
            rowAddress(picture.target.planes[alphaPart], picture.target.strides[alphaPart], y / reduction);
        const bool complete =
            ((y + 1) % reduction == 0 || y + 1 == picture.codedRows) && y / reduction < picture.height;
        for (uint column = 0; column < (2 << span.log2Length) * blockSize; column += blockSize) {
            uint means[8];
            readEight(reader, column, y % reduction, means);
            if (complete && left + column < picture.width)
                storeHalves(target, left + column, blockSize, means);
        }
    }
    // Rows below the picture may be coded or not, but no run passes the last of them.
    const uint unread = top + macroblockSize - min(top + macroblockSize, picture.codedRows);
    const bool overrun = reader.run > unread * macroblockSize << span.log2Length;
    if (coded.size > 0 && (overrun || reader.bytesUsed > coded.size))
        reportFault(picture, slice, alphaIsInvalid);
}
