// Writes codes from any bit of a frame's tiles on. Neighbouring blocks share words, so bits are added to
// zeros, atomically. Needs frame_jobs.glsl.

struct CodeWriter {
    Address word;
    uint count;  // The low bits of `held` that are still to be written.
    uint held;
};

CodeWriter openCodeWriter(uint bytes, uint bits) {
    const uint beyondWord = 8 * (bytes % 4) + bits;
    return CodeWriter(JOB.tiles + 4 * (bytes / 4 + beyondWord / 32), beyondWord % 32, 0);
}

// Appends up to 32 bits.
void putBits(inout CodeWriter writer, uint count, uint value) {
    const uint64_t bits = uint64_t(writer.held) << count | value;
    const uint total = writer.count + count;
    writer.held = uint(bits);
    writer.count = total % 32;
    if (total < 32) return;
    atomicOr(Words(writer.word).at[0], swapBytes(uint(bits >> writer.count)));
    writer.word += 4;
}

// A code, and after it `signSize` bits of sign. Only one for a DC difference can be over 32 bits.
void putCode(inout CodeWriter writer, uint value, uint k, uint signSize, uint sign, bool mayBeLong) {
    const uint quotient = value >> k;
    const uint head = uint(quotient != 1);
    const uint headSize = quotient == 0 ? 1 : 2;
    const uint tail = (quotient == 0 ? value : value - (1 << k)) << signSize | sign;
    const uint tailSize = codeSize(value, k) - headSize + signSize;
    if (mayBeLong) {
        putBits(writer, headSize, head);
        putBits(writer, tailSize, tail);
    } else {
        putBits(writer, headSize + tailSize, head << tailSize | tail);
    }
}

void closeCodeWriter(inout CodeWriter writer) {
    putBits(writer, -writer.count % 32, 0);
}
