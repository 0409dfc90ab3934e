// Gives each invocation a stream of bytes from any address, and zeros past its end. A stretch of it is
// kept in shared memory, so that taking a byte needs neither a branch nor a wait for device memory.
// The includer defines `laneCount`, the invocations of a workgroup that read, and `ownLane()` among them.

const uint stretchBytes = 128;

// One word more than a stretch, which puts neighbouring invocations in different banks.
const uint stretchPitch = stretchBytes + 4;

shared uint8_t stretches[laneCount * stretchPitch];

Quads streamQuads;  // The aligned address at or before the stream's start.
uint streamStart;   // This and the next two count bytes from there.
uint streamEnd;
uint stretchStart;
uint streamCursor;  // In `stretches`.

uint ownStretch() {
    return ownLane() * stretchPitch;
}

void stageWord(uint offset, uint word) {
    const int bytesLeft = int(streamEnd - stretchStart - offset);
    if (bytesLeft < 4) word &= (1u << 8 * max(bytesLeft, 0)) - 1;
    [[unroll]] for (uint byte = 0; byte < 4; ++byte) {
        stretches[ownStretch() + offset + byte] = uint8_t(word >> 8 * byte);
    }
}

void loadStretch() {
    const uint position = stretchStart + streamCursor - ownStretch();
    stretchStart = position & ~15u;
    streamCursor = ownStretch() + position % 16;
    [[dont_unroll]] for (uint offset = 0; offset < stretchBytes; offset += 64) {
        uvec4 quads[4];
        [[unroll]] for (uint quad = 0; quad < 4; ++quad) {
            quads[quad] = streamQuads.at[min(stretchStart + offset + 16 * quad, streamEnd) / 16];
        }
        [[unroll]] for (uint word = 0; word < 16; ++word)
            stageWord(offset + 4 * word, quads[word / 4][word % 4]);
    }
}

// Starts `position` bytes into the `size` bytes at `data`. None is staged yet.
void openBytes(Address data, uint size, uint position) {
    streamQuads = Quads(data & ~15ul);
    streamStart = uint(data) & 15;
    streamEnd = streamStart + size;
    stretchStart = streamStart + position - stretchBytes;
    streamCursor = ownStretch() + stretchBytes;
}

bool lacksBytes(uint count) {
    return streamCursor > ownStretch() + stretchBytes - count;
}

// Allows `count` bytes to be taken, up to 112. A subgroup that fetches together waits only once, but a
// vote is slow too. So on every 16th `turn` it votes on whether any lane is getting low.
void reserveBytes(uint count, uint turn) {
    if (turn % 16 == 0 || lacksBytes(count)) {
        if (subgroupAny(lacksBytes(count + 32))) loadStretch();
    }
}

uint peekByte() {
    return uint(stretches[streamCursor]);
}

void skipBytes(uint count) {
    streamCursor += count;
}

uint bytesRead() {
    return stretchStart + streamCursor - ownStretch() - streamStart;
}
