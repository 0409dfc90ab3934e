// Counting and writing take one path, so the size that was measured is the size that is written.

#include "kernels/bit_writer.glsl"

struct PartWriter {
    BitWriter room;
    uint size;  // In bits.
};

PartWriter openPart(uint slice, uint part) {
    PartWriter writer;
    writer.size = 0;
    if (writing) {
        const Allotment allotment = Allotments(JOB.allotments).at[slice];
        writer.room = openWriter(roomOf(allotment, slice, part),
                                 offsetOfPart(allotment, part + 1) - offsetOfPart(allotment, part));
    }
    return writer;
}

void put(inout PartWriter writer, Codeword codeword) {
    writer.size += codeword.size;
    if (writing) writeBits(writer.room, codeword.size, codeword.bits);
}

// As one codeword, which nearly always has room for them.
void putBoth(inout PartWriter writer, Codeword first, Codeword second) {
    if (writing && first.size + second.size > 31) {
        put(writer, first);
        first = Codeword(0, 0);
    }
    put(writer, Codeword(first.bits << second.size | second.bits, first.size + second.size));
}

// Returns its size in bytes.
uint closePart(inout PartWriter writer) {
    if (writing) closeWriter(writer.room);
    return divideUp(writer.size, 8);
}
