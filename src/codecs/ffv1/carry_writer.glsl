// Writes bits, most significant first, 16 at a time. An arithmetic coder may add to `bits`, and the
// carry runs on into what was written. Output beyond the capacity is counted and dropped.

struct CarryWriter {
    Halves halves;  // Element 0 is a spare one before the output.
    uint capacity;  // In halves. One more spare follows them.
    uint written;   // Halves so far, counting `held`.
    uint held;      // The last of them, which stays here while a carry is likely.
    uint count;     // Of `bits`.
    uint64_t bits;
};

// `data` is even, with two spare bytes before it and two after its `capacity`.
CarryWriter openWriter(Address data, uint capacity) {
    return CarryWriter(Halves(data - 2), capacity / 2, 0, 0, 0, 0ul);
}

uint16_t swapHalf(uint value) {
    return pack16(unpack8(uint16_t(value)).yx);
}

void carryIntoMemory(CarryWriter writer) {
    for (int index = int(min(writer.written, writer.capacity)) - 1; index > 0; --index) {
        const uint sum = uint(swapHalf(uint(writer.halves.at[index]))) + 1;
        writer.halves.at[index] = swapHalf(sum);
        if (sum <= 0xFFFF) break;
    }
}

void storeHeld(CarryWriter writer) {
    writer.halves.at[min(writer.written, writer.capacity + 1)] = swapHalf(writer.held);
}

// Writes the top 16 of the bits held.
void emitHalf(inout CarryWriter writer) {
    writer.count -= 16;
    const uint top = uint(writer.bits >> writer.count);
    writer.bits -= uint64_t(top) << writer.count;
    writer.held += top >> 16;
    if (writer.held > 0xFFFF) carryIntoMemory(writer);
    storeHeld(writer);
    writer.held = top & 0xFFFF;
    ++writer.written;
}

// Appends up to 32 bits. A larger value carries into the bits before.
void writeBits(inout CarryWriter writer, uint count, uint value) {
    writer.bits = (writer.bits << count) + value;
    writer.count += count;
    while (writer.count >= 16) emitHalf(writer);
}

void padToByte(inout CarryWriter writer) {
    writeBits(writer, -writer.count % 8, 0);
}

// The bytes written or held.
uint writtenSize(CarryWriter writer) {
    return 2 * writer.written + writer.count / 8;
}

void closeWriter(inout CarryWriter writer) {
    writeBits(writer, -writer.count % 16, 0);
    storeHeld(writer);
}
