#version 460
#extension GL_GOOGLE_include_directive : require

// 5.2 and 5.3.1: a workgroup puts one slice in its packet, with its header and its entry in the slice table.

#include "kernels/prelude.glsl"

#include "codecs/prores/frame_jobs.glsl"

layout(local_size_x = 32) in;

#include "kernels/unaligned.glsl"

void storeBigEndian(Address to, uint size, uint value) {
    [[unroll]] for (uint i = 0; i < size; ++i) Bytes(to).at[i] = uint8_t(value >> 8 * (size - 1 - i));
}

uint offsetOfSlice(uint slice) {
    return slice < args.sliceCount ? Allotments(JOB.allotments).at[slice].offset : JOB.sliceBytes;
}

void storePictureHeader(Address header, uint bytes, uint slices) {
    storeBigEndian(header, 1, pictureHeaderBytes << 3);
    storeBigEndian(header + 1, 4, bytes);
    storeBigEndian(header + 5, 2, slices <= 0xFFFF ? slices : 0);
    storeBigEndian(header + 7, 1, args.grid.log2Length << 4);
}

void storeSliceHeader(Address header, Allotment allotment) {
    storeBigEndian(header, 1, sliceHeaderBytes << 3);
    storeBigEndian(header + 1, 1, Ladder(args.ladder).at[allotment.rung].quantizationIndex);
    [[unroll]] for (uint part = 0; 2 + 2 * part < sliceHeaderBytes; ++part)
        storeBigEndian(header + 2 + 2 * part, 2, allotment.sizes[part]);
}

void main() {
    const uint slice = gl_WorkGroupID.y * args.grid.columns + gl_WorkGroupID.x;
    const Allotment allotment = Allotments(JOB.allotments).at[slice];
    const uint slices = args.grid.columns * args.grid.rows;
    const uint picture = uint(slice >= slices);
    const uint first = picture * slices;
    const uint preamble = pictureHeaderBytes + 2 * slices;
    const Address target = JOB.packet + (picture + 1) * preamble + allotment.offset;

    if (gl_LocalInvocationIndex == 0) {
        const Address header = JOB.packet + picture * preamble + offsetOfSlice(first);
        if (slice == first)
            storePictureHeader(header, preamble + offsetOfSlice(first + slices) - allotment.offset, slices);
        storeBigEndian(header + pictureHeaderBytes + 2 * (slice - first), 2,
                       offsetOfPart(allotment, alphaPart + 1));
        storeSliceHeader(target, allotment);
    }
    [[unroll]] for (uint part = 0; part <= alphaPart; ++part) {
        copyTogether(roomOf(allotment, slice, part), target + offsetOfPart(allotment, part),
                     allotment.sizes[part]);
    }
}
