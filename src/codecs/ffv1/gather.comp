#version 460
#extension GL_GOOGLE_include_directive : require

// After encoding, a workgroup to each slice: copies it to its place in the packet and adds its CRC.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/ffv1.h"
#include "kernels/crc.h"

layout(local_size_x = crcLanes) in;

#include "kernels/unaligned.glsl"

#include "kernels/crc.glsl"

ARRAY_VIEW(Slices, Slice, 8);
ARRAY_VIEW(Addresses, Address, 8);
ARGUMENTS(GatherArguments);

void main() {
    const uint index = linearGroup();
    if (index >= args.sliceCount) return;
    const Address from = Slices(args.slices).at[index].bytes;
    const Address to = Addresses(args.targets).at[index];
    const uint size = Slices(args.slices).at[index].coder.size + crcFooterBytes - 4;

    copyTogether(from, to, size);
    // RFC 9043, 4.9.3
    const uint parity = crcTogether(args.crcTables, args.crcPrefix, from, size) ^ args.crcPrefix;
    const uint byte = gl_LocalInvocationIndex;
    if (byte < 4) Bytes(to).at[size + byte] = uint8_t(parity >> (24 - 8 * byte));
}
