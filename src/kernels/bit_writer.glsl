// Writes bits, most significant first, a word at a time. Output beyond the capacity is dropped.

struct BitWriter {
    Words words;
    uint capacity;  // This and the next are in words.
    uint written;
    uint count;  // The low bits of `held` that are still to be written.
    uint held;
};

// `data` is a multiple of 4, and has room for `size` bytes rounded up to one.
BitWriter openWriter(Address data, uint size) {
    return BitWriter(Words(data), divideUp(size, 4), 0, 0, 0);
}

// Appends up to 31 bits.
void writeBits(inout BitWriter writer, uint count, uint value) {
    const uint64_t bits = uint64_t(writer.held) << (count & 31) | value;
    const uint total = writer.count + count;
    writer.held = uint(bits);
    writer.count = total % 32;
    if (total >= 32 && writer.written < writer.capacity) {
        writer.words.at[writer.written++] = swapBytes(uint(bits >> writer.count));
    }
}

// Pads the last word with zeros.
void closeWriter(inout BitWriter writer) {
    writeBits(writer, -writer.count % 32, 0);
}
