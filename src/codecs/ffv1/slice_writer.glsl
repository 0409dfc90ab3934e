// The output of the slice that this invocation encodes. Needs slices.glsl.

#include "codecs/ffv1/carry_writer.glsl"

CarryWriter writer;

void resumeWriter(Slice slice) {
    writer = openWriter(slice.bytes, slice.size);
    writer.written = slice.coder.position;
    writer.held = slice.coder.held;
    writer.count = slice.coder.bitCount;
    writer.bits = slice.coder.bits;
}

void suspendWriter(uint index, uint low, uint range, uint runIndex) {
    Slices(args.slices).at[index].coder =
        CoderState(low, range, runIndex, writer.written, writer.count, uint(writer.bits), writer.held, 0);
}

// RFC 9043, 4.9: pads the slice to a byte and adds its footer, all but the CRC.
void finishSlice(uint index) {
    padToByte(writer);
    const uint size = writtenSize(writer);
    writeBits(writer, 32, size << 8);
    closeWriter(writer);
    Slices(args.slices).at[index].coder.size = size;
}
