// How the decoding shaders find the parts of a slice, and the tokens made of them.

#include "codecs/prores/blocks.glsl"
#include "codecs/prores/decode.h"

layout(constant_id = 1) const uint blockSize = 8;  // As it is decoded: 8, 4, 2 or 1.
layout(constant_id = 2) const uint depth = 10;
layout(constant_id = 3) const uint alphaBits = 0;

// For bit_reader.glsl.
const uint laneCount = decodingLanes;
uint ownLane() {
    return gl_LocalInvocationIndex;
}

ARGUMENTS(DecodeArguments);
ARRAY_VIEW(Pictures, CodedPicture, 8);

struct CodedPart {
    Address data;
    uint size;
    uint qScale;
    uint fault;
};

uint loadBigEndian16(Bytes bytes, uint offset) {
    return uint(bytes.at[offset]) << 8 | uint(bytes.at[offset + 1]);
}

// 5.3.1. The last part takes whatever the others leave.
CodedPart findPart(CodedPicture picture, uint slice, uint part) {
    const uint sizesListed = alphaBits != 0 ? 3 : 2;
    const uint start = Words(picture.sliceStarts).at[slice];
    const uint end = Words(picture.sliceStarts).at[slice + 1];
    if (end > picture.end) return CodedPart(0, 0, 0, sliceIsCut);
    if (end - start < 2 + 2 * sizesListed) return CodedPart(0, 0, 0, sliceHeaderIsInvalid);

    Bytes header = Bytes(picture.packet + start);
    const uint headerSize = uint(header.at[0]) >> 3;
    const uint quantizationIndex = uint(header.at[1]);
    uvec4 sizes = uvec4(0);
    uint listed = headerSize;
    [[unroll]] for (uint i = 0; i < sizesListed; ++i) listed += sizes[i] = loadBigEndian16(header, 2 + 2 * i);
    if (headerSize < 2 + 2 * sizesListed || listed > end - start || quantizationIndex - 1 >= 224) {
        return CodedPart(0, 0, 0, sliceHeaderIsInvalid);
    }
    sizes[sizesListed] = end - start - listed;
    const uvec4 before = uvec4(0, sizes.x, sizes.x + sizes.y, sizes.x + sizes.y + sizes.z);
    return CodedPart(picture.packet + start + headerSize + before[part], sizes[part],
                     qScaleOf(quantizationIndex), 0);
}

void reportFault(CodedPicture picture, uint slice, uint fault) {
    if (fault != 0) Bytes(picture.faults).at[slice] = uint8_t(fault);
}

Quads tokensOf(CodedPicture picture, uint row, SliceSpan span, uint part) {
    const uint macroblock = row * picture.grid.macroblocks + span.first;
    const uint block = macroblock * blocksBefore(colorParts) + (blocksBefore(part) << span.log2Length);
    return Quads(picture.tokens + uint64_t(block) * (4 * tokenRoomOf(blockSize)));
}
