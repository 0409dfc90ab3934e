// The codebooks of ProRes RAW. Each kind of symbol picks its next one by the size of an earlier symbol.

// A CODEBOOK has no room for the count of this one's Rice values. Add it to a code of three zeros or more.
const uint firstDcBook = CODEBOOK(2, 12, 11);
const uint firstDcRiceValues = 3 << 12;

const uint secondDcBook = CODEBOOK(0, 4, 6);
const uint firstLevelBook = CODEBOOK(0, 1, 3);
const uint firstZerosBook = CODEBOOK(0, 0, 0);
const uint firstCountBook = CODEBOOK(0, 2, 4);

// After the magnitude of a difference.
const uint dcBookCount = 13;
uint dcBookAfter(uint magnitude) {
    if (magnitude < 3) return CODEBOOK(0, magnitude, magnitude + 1);
    if (magnitude < 6) return CODEBOOK(0, 3, 3);
    return magnitude < 12 ? CODEBOOK(0, 4, 4) : CODEBOOK(0, 6, 7);
}

const uint levelBookCount = 95;
uint levelBookAfter(uint level) {
    if (level < 1) return CODEBOOK(0, 0, 0);
    if (level < 2) return CODEBOOK(2, 1, 1);
    if (level < 4) return CODEBOOK(1, 1, 1);
    if (level < 7) return CODEBOOK(2, 2, 2);
    if (level < 10) return CODEBOOK(1, 2, 2);
    if (level < 18) return CODEBOOK(2, 3, 3);
    if (level < 20) return CODEBOOK(1, 3, 3);
    if (level < 42) return CODEBOOK(2, 4, 4);
    return level < 94 ? CODEBOOK(3, 5, 5) : CODEBOOK(1, 6, 6);
}

const uint zerosBookCount = 28;
uint zerosBookAfter(uint zeros) {
    if (zeros < 3) return CODEBOOK(2 - zeros, 0, 0);
    if (zeros < 4) return CODEBOOK(0, 0, 0);
    if (zeros < 6) return CODEBOOK(2, 1, 1);
    if (zeros < 8) return CODEBOOK(1, 1, 1);
    if (zeros < 10) return CODEBOOK(0, 1, 1);
    if (zeros < 12) return CODEBOOK(0, 1, 2);
    if (zeros < 13) return CODEBOOK(2, 2, 2);
    if (zeros < 25) return CODEBOOK(0, 2, 2);
    return zeros < 27 ? CODEBOOK(0, 2, 3) : CODEBOOK(0, 4, 4);
}

// After the level that ended a run of zeros.
const uint countBookCount = 15;
uint countBookAfter(uint level) {
    if (level < 2) return CODEBOOK(1, level, level);
    if (level < 4) return CODEBOOK(2, 2, 2);
    if (level < 6) return CODEBOOK(1, 2, 2);
    if (level < 8) return CODEBOOK(4, 3, 3);
    return level < 14 ? CODEBOOK(2, 3, 3) : CODEBOOK(0, 3, 3);
}

// The same as tables, whose last entries stand for all larger symbols.
shared uint dcBooks[dcBookCount];
shared uint levelBooks[levelBookCount];
shared uint zerosBooks[zerosBookCount];
shared uint countBooks[countBookCount];

// The workgroup does so together, before a barrier.
void fillCodebooks() {
    for (uint symbol = gl_LocalInvocationIndex; symbol < levelBookCount; symbol += gl_WorkGroupSize.x) {
        levelBooks[symbol] = levelBookAfter(symbol);
        if (symbol < dcBookCount) dcBooks[symbol] = dcBookAfter(symbol);
        if (symbol < zerosBookCount) zerosBooks[symbol] = zerosBookAfter(symbol);
        if (symbol < countBookCount) countBooks[symbol] = countBookAfter(symbol);
    }
}
