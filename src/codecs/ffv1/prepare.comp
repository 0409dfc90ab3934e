#version 460
#extension GL_GOOGLE_include_directive : require

// Before decoding, a workgroup to each slice: resets its contexts on a key frame, and checks its CRC.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/ffv1.h"
#include "kernels/crc.h"

layout(local_size_x = crcLanes) in;

#include "kernels/unaligned.glsl"

#include "codecs/ffv1/reset_states.glsl"
#include "kernels/crc.glsl"

ARRAY_VIEW(Slices, Slice, 8);
ARGUMENTS(PrepareArguments);

// RFC 9043, 4.2.15
void copyInitialStates(Slice slice) {
    for (uint plane = 0; plane < args.contextPlanes; ++plane) {
        const uint set = slice.sets >> 8 * plane & 255;
        copyTogether(args.initialStates + set * args.initialContexts * rangeContextBytes,
                     slice.states + plane * slice.contexts * rangeContextBytes,
                     slice.contexts * rangeContextBytes);
    }
}

void main() {
    const uint index = linearGroup();
    if (index >= args.sliceCount) return;
    const Slice slice = Slices(args.slices).at[index];

    if ((slice.flags & startsAfresh) != 0) {
        if (args.initialStates != 0) {
            copyInitialStates(slice);
        } else {
            resetStates(slice, args.contextPlanes, args.golomb != 0);
        }
    }
    if (args.crcTables != 0) {
        // 4.9.3
        const uint remainder =
            crcTogether(args.crcTables, args.crcPrefix, slice.bytes, slice.size + crcFooterBytes);
        const bool holds = remainder == crcMultiply(args.crcPrefix, crcPolynomial);
        if (!holds && gl_LocalInvocationIndex == 0) Slices(args.slices).at[index].flags |= crcMismatch;
    }
}
