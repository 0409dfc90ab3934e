// Reads bits, most significant first, from bytes at any address. Past their end it reads zeros.
// A stretch of each invocation's stream is kept in shared memory, so that taking bits needs neither a branch
// nor a wait for device memory. Each `reserveBits` says how many will be taken before the next.
// The includer defines `laneCount`, the invocations of a workgroup that read, and `ownLane()` among them.

const uint stretchWords = 32;

shared uint bitStretches[stretchWords][laneCount];

struct BitReader {
    Quads quads;  // The aligned address at or before the stream's start.
    uint start;   // This and the next two count bytes from there.
    uint end;
    uint stretchStart;
    uint used;  // Bits of the stretch. Add to it to skip some.
};

void stageBits(inout BitReader reader) {
    reader.stretchStart += reader.used / 128 * 16;
    reader.used %= 128;
    [[dont_unroll]] for (uint first = 0; first < stretchWords; first += 16) {
        const uint offset = reader.stretchStart + 4 * first;
        uvec4 quads[4];
        [[unroll]] for (uint i = 0; i < 4; ++i) quads[i] =
            reader.quads.at[min(offset + 16 * i, reader.end) / 16];
        const int bitsLeft = 8 * clamp(int(reader.end - offset), 0, 64);
        [[unroll]] for (int i = 0; i < 16; ++i) {
            const uint pastEnd = uint(0xFFFFFFFFul >> clamp(bitsLeft - 32 * i, 0, 32));
            bitStretches[first + i][ownLane()] = swapBytes(quads[i / 4][i % 4]) & ~pastEnd;
        }
    }
}

// Starts `bytes` bytes and `bits` bits into the `size` bytes at `data`. Nothing is reserved yet.
BitReader openBits(Address data, uint size, uint bytes, uint bits) {
    const uint start = uint(data) & 15;
    const uint position = start + bytes;
    return BitReader(Quads(data - start), start, start + size, (position & ~15u) - 4 * stretchWords,
                     32 * stretchWords + 8 * (position % 16) + bits);
}

// Allows up to 800 bits to be taken, and those after them to be peeked at. Call it where the lanes of a
// subgroup are in step: they fetch together, and so wait only once.
void reserveBits(inout BitReader reader, uint count) {
    if (subgroupAny(reader.used + count >= 32 * (stretchWords - 2))) stageBits(reader);
}

// The 32 bits that start `shift` bits, modulo 32, into two words.
uint bitsAcross(uint first, uint second, uint shift) {
    return uint(pack64(uvec2(second, first)) << (shift & 31) >> 32);
}

// The next 32 bits, or with a `word` of 1 those that follow them.
uint peekBits(BitReader reader, uint word) {
    const uint first = reader.used / 32 + word;
    return bitsAcross(bitStretches[first][ownLane()], bitStretches[first + 1][ownLane()], reader.used);
}

uint peekBits(BitReader reader) {
    return peekBits(reader, 0);
}

// Reads 0 to 31 bits.
uint readBits(inout BitReader reader, uint count) {
    const uint value = peekBits(reader) >> 1 >> (31 - count);
    reader.used += count;
    return value;
}

// How far the reader has come: whole bytes, and bits beyond them.
uvec2 readPosition(BitReader reader) {
    return uvec2(reader.stretchStart + reader.used / 8 - reader.start, reader.used % 8);
}
