// Reads a stream one coefficient at a time, zeros too, so that the lanes of a subgroup stay in step.
//
// A stream has the DC of each block and then the AC, lowest frequency first and block by block. Those come
// as a count of levels and the levels, then a run of zeros and one more level, and so on in turn.
// A stream may stop before any count or run, and the rest is zeros.

#include "codecs/prores_raw/codebooks.glsl"

const uint endless = 1u << 30;
const uint mostCoefficientBits = 3 * 32;  // A count, a run, and a level with its sign.

BitReader reader;
bool stopped = false;  // At bits that are no codeword.
bool broken = false;   // Stopped where a DC was due, or a level that a count had promised.

int dc = 0;
bool dcFell = false;
uint dcBook = firstDcBook;

uint zerosLeft = 0;
uint levelsLeft = 0;  // After those zeros.
bool countIsNext = true;
uint levelBook = firstLevelBook;
uint zerosBook = firstZerosBook;
uint countBook = firstCountBook;

// A symbol of up to 31 bits, which leaves room for a sign. Longer ones would be out of range.
uint readSymbol(uint book) {
    uint size;
    const uint symbol = decodeCodeword(peekBits(reader), book, size);
    stopped = size > 31;
    reader.used += stopped ? 0 : size;
    return symbol;
}

// The first is a folded number. Later ones are differences, whose lowest bit turns the direction.
int readDc(uint block) {
    const uint uncounted = block == 0 && peekBits(reader) >> 29 == 0 ? firstDcRiceValues : 0;
    const uint symbol = readSymbol(dcBook) + uncounted;
    broken = broken || stopped;
    const uint magnitude = (symbol + 1) / 2;
    const bool falls = dcFell != (symbol % 2 != 0);
    dc += falls ? -int(magnitude) : int(magnitude);
    dcFell = falls && magnitude != 0 && block != 0;
    dcBook = block == 0 ? secondDcBook : dcBooks[min(magnitude, dcBookCount - 1)];
    return dc;
}

// Finds out what follows the last of some levels.
void readRuns() {
    if (countIsNext && !stopped) levelsLeft = readSymbol(countBook);
    countIsNext = levelsLeft == 0;
    if (countIsNext && !stopped) {
        const uint zeros = readSymbol(zerosBook);
        zerosBook = zerosBooks[min(zeros, zerosBookCount - 1)];
        zerosLeft = zeros + 1;
        levelsLeft = 1;
    }
    if (stopped) zerosLeft = levelsLeft = endless;
}

int readLevel() {
    const uint level = readSymbol(levelBook);
    if (stopped) {
        broken = broken || !countIsNext;
        zerosLeft = levelsLeft = endless;
        return 0;
    }
    const bool negative = int(peekBits(reader)) < 0;
    ++reader.used;
    --levelsLeft;
    levelBook = levelBooks[min(level, levelBookCount - 1)];
    if (countIsNext) countBook = countBooks[min(level, countBookCount - 1)];
    return negative ? ~int(level) : int(level) + 1;
}

int readAc() {
    if (levelsLeft == 0) readRuns();
    if (zerosLeft == 0) return readLevel();
    --zerosLeft;
    return 0;
}

// Whether the codes, all read, fit a stream of `size` bytes: none runs past its end, and only zeros follow.
// Nothing says that a writer may not put a last count or run after the last coefficient, so that is allowed.
bool endsSoundly(uint size) {
    const uvec2 position = readPosition(reader);
    if (broken || 8 * position.x + position.y > 8 * size) return false;
    if (!stopped) reader.used += 31;
    uint rest = 0;
    for (uint byte = position.x; byte < size; byte += 3) {
        reserveBits(reader, 24);
        rest |= readBits(reader, 24);
    }
    return rest == 0;
}
