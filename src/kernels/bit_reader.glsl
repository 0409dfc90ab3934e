// Reads bits, most significant first, from bytes at any address. Past their end it reads zeros.
// It holds 64 bits, of which `used` are consumed, and fetches one word ahead to hide memory latency.

struct BitReader {
    Words words;
    uint wholeWords;  // Those that lie wholly before the end.
    uint tail;        // The word that holds the end, with the rest cleared.
    uint nextWord;
    uint skipped;  // Bits of the first word that precede the data.
    uint high;
    uint low;
    uint ahead;  // In memory's byte order.
    uint used;
};

void fetchAhead(inout BitReader reader) {
    if (reader.nextWord < reader.wholeWords) {
        reader.ahead = reader.words.at[reader.nextWord];
    } else {
        reader.ahead = reader.tail;
        reader.tail = 0;
    }
    ++reader.nextWord;
}

// Drops 32 consumed bits.
void advanceWord(inout BitReader reader) {
    reader.high = reader.low;
    reader.low = swapBytes(reader.ahead);
    reader.used -= 32;
    fetchAhead(reader);
}

// Starts `bytes` bytes and `bits` bits into the `size` bytes at `data`.
BitReader openBits(Address data, uint size, uint bytes, uint bits) {
    const uint misalignment = uint(data) & 3;
    const uint end = misalignment + size;
    BitReader reader;
    reader.words = Words(data - misalignment);
    reader.wholeWords = end / 4;
    reader.nextWord = (misalignment + bytes) / 4;
    reader.tail = 0;
    if (end % 4 != 0 && reader.nextWord <= reader.wholeWords) {
        reader.tail = reader.words.at[reader.wholeWords] & ((1u << 8 * (end % 4)) - 1);
    }
    reader.skipped = 8 * misalignment;
    reader.low = 0;
    reader.used = 64 + 8 * ((misalignment + bytes) % 4) + bits;
    fetchAhead(reader);
    advanceWord(reader);
    advanceWord(reader);
    return reader;
}

// Afterwards at least 32 bits can be read. At most 64 may have been consumed.
void refill(inout BitReader reader) {
    if (reader.used >= 32) advanceWord(reader);
}

// The next 32 bits, as far as they are held.
uint peekBits(BitReader reader) {
    return uint((pack64(uvec2(reader.low, reader.high)) << reader.used) >> 32);
}

// Reads 0 to 31 bits.
uint readBits(inout BitReader reader, uint count) {
    refill(reader);
    const uint value = peekBits(reader) >> 1 >> (31 - count);
    reader.used += count;
    return value;
}

// How far the reader has come: whole bytes, and bits beyond them.
uvec2 readPosition(BitReader reader) {
    return uvec2(4 * (reader.nextWord - 3) + reader.used / 8 - reader.skipped / 8, reader.used % 8);
}
