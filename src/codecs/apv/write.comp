#version 460
#extension GL_GOOGLE_include_directive : require

// An invocation writes a block where it was placed. That of a tile's first block adds the tile's header.

#include "kernels/prelude.glsl"

const bool writing = true;

#include "codecs/apv/encode_block.glsl"

Allotment allotmentOf(uint stream) {
    return Allotments(JOB.allotments).at[stream];
}

uint sizeOf(uint stream) {
    return Allotments(JOB.allotments).at[stream].sizes[allotmentOf(stream).qp % windowQps];
}

// 5.3.13, after the tile_size of 5.3.4.
void writeTileHeader(uint firstStream) {
    const uint headerBytes = tileHeaderBytes(args.format.components);
    uint tileBytes = headerBytes;
    for (uint i = 0; i < args.format.components; ++i) tileBytes += sizeOf(firstStream + i);

    CodeWriter writer = openCodeWriter(allotmentOf(firstStream).offset - headerBytes - 4, 0);
    putBits(writer, 32, tileBytes);
    putBits(writer, 32, headerBytes << 16 | firstStream / args.format.components);
    for (uint i = 0; i < args.format.components; ++i) putBits(writer, 32, sizeOf(firstStream + i));
    for (uint i = 0; i < args.format.components; ++i) putBits(writer, 8, allotmentOf(firstStream + i).qp);
    closeCodeWriter(writer);
}

void main() {
    const BlockPlace place = ownBlock();
    if (!place.exists) return;
    if (place.inStream == 0 && place.stream % args.format.components == 0) writeTileHeader(place.stream);
    const Allotment allotment = allotmentOf(place.stream);
    const BlockMeasure placed = measuresAt(allotment.qp).at[place.number];
    codeBlock(place, loadBlock(place), allotment.qp, openCodeWriter(allotment.offset, placed.bits),
              placed.firstLevel);
}
