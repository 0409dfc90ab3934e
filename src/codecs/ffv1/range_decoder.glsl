// The range decoder of the slice that this invocation decodes. Needs coder_lanes.glsl.

#include "kernels/byte_reader.glsl"

uint low;
uint range;

// RFC 9043, 3.8.1.1
bool codeBit(uint state, bool ignored) {
    const uint nextByte = peekByte();
    const uint ones = range * state >> 8;
    const uint zeros = range - ones;
    const bool bit = low >= zeros;
    low = min(low, low - zeros);
    range = bit ? ones : zeros;

    const uint shift = range < 256 ? 8 : 0;
    low = unpack32(pack64(uvec2(nextByte << 24, low)) << shift).y;
    range <<= shift;
    skipBytes(shift / 8);
    return bit;
}

void resumeRange(Slice slice) {
    openBytes(slice.bytes, slice.size, slice.coder.position);
    low = slice.coder.low;
    range = slice.coder.range;
}

void suspendRange(uint index) {
    Slices(args.slices).at[index].coder.low = low;
    Slices(args.slices).at[index].coder.range = range;
    Slices(args.slices).at[index].coder.position = bytesRead();
}
