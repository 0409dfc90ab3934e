// Version 4: walks through the remap tables of a slice, in either direction. See remap.h.
//
// It is a state machine with one symbol to a turn, so that it can stop at any point, and so that lanes at
// different points still code their symbols together. The includer defines:
//   uint givenSymbol()                      for the encoder, the symbol that `progress` waits for
//   void reserveSymbol(uint turn)
//   void addKey(uint key)                   called with each key of a table in turn
// and before that, a range coder with a largestExponent of 31.

// RemapProgress::phase. The first four wait for a symbol.
const uint segmentsPhase = 0;
const uint runPhase = 1;
const uint deltaPhase = 2;
const uint multiplierPhase = 3;
const uint entryPhase = 4;
const uint finished = 5;

const uint multiplierMask = 0x3FFFFFFF;

Slice slice;
RemapProgress progress;

uint givenSymbol();
void reserveSymbol(uint turn);
void addKey(uint key);

bool pastLastKey() {
    return progress.nextKey >> args.depth != 0;
}

uint segmentOf(uint64_t key) {
    return uint(key * progress.segments >> 32);
}

void fail() {
    slice.flags |= invalidRemap;
    progress.phase = finished;
}

// Runs, deltas and multipliers have their own contexts, and the first two have one for each kind of run.
uint contextOfPhase() {
    if (progress.phase == multiplierPhase) return 4;
    return 2 * progress.inOnes + (progress.phase == deltaPhase ? 1 : 0);
}

void startTable(uint segments) {
    progress = RemapProgress(0ul, progress.plane, runPhase, 0, segments, 1, 0, 0, 0);
    for (uint context = 0; context < 5; ++context) Contexts(slice.remap).at[context] = freshContext();
    if (segments > mostSegments) fail();
}

void endRun() {
    if (progress.inOnes != 0) progress.nextKey += progress.multiplier;
    if (progress.run == 0) progress.inOnes ^= 1;
    progress.phase = runPhase;
    if (!pastLastKey()) return;

    Remap(slice.remap).state.counts[progress.plane] = progress.entries;
    progress.phase = ++progress.plane < args.framePlanes ? segmentsPhase : finished;
    if (progress.entries == 0) fail();
}

// With a multiplier above 1, a delta from it places each key.
void awaitEntry() {
    if (progress.runLeft == 0) {
        endRun();
    } else {
        --progress.runLeft;
        progress.phase = progress.multiplier > 1 ? deltaPhase : entryPhase;
    }
}

// Takes `nextKey` into the table, and finds the multiplier that holds after it.
void takeEntry() {
    if (pastLastKey()) {
        endRun();
        return;
    }
    if (progress.entries == slice.valueRoom) {
        fail();
        return;
    }
    addKey(uint(progress.nextKey++));
    ++progress.entries;

    const uint segment = segmentOf(progress.nextKey);
    uint known = progress.plane << 30 | 1;
    if (segment < progress.segments) known = Remap(slice.remap).state.multipliers[segment];
    progress.multiplier = known & multiplierMask;
    progress.phase = multiplierPhase;
    if (known >> 30 == progress.plane && progress.multiplier != 0) awaitEntry();
}

void takeSymbol(uint symbol) {
    if (progress.phase == runPhase) {
        // A run of absent keys ends in one that is present.
        progress.run = symbol;
        progress.runLeft = progress.inOnes != 0 ? symbol : 1;
        if (progress.inOnes == 0) progress.nextKey += symbol * progress.multiplier;
        awaitEntry();
    } else if (progress.phase == deltaPhase) {
        const uint skipped = progress.multiplier - 1 + symbol;
        progress.nextKey += skipped;
        progress.phase = entryPhase;
        if (skipped >= progress.multiplier + progress.multiplier / 2) fail();
    } else if (progress.phase == multiplierPhase) {
        progress.multiplier = symbol & multiplierMask;
        Remap(slice.remap).state.multipliers[segmentOf(progress.nextKey)] =
            progress.plane << 30 | progress.multiplier;
        awaitEntry();
        if ((symbol & multiplierMask) == 0) fail();
    } else {
        startTable(symbol);
    }
}

void codeNextSymbol(uint turn) {
    Contexts contexts = Contexts(slice.remap);
    const uint context = contextOfPhase();
    states = contexts.at[context];
    if (progress.phase == segmentsPhase) states = freshContext();
    reserveSymbol(turn);
    const int symbol = codeSymbol(int(givenSymbol()), progress.phase == deltaPhase);
    contexts.at[context] = states;
    takeSymbol(symbol);
}

// The sizes of the tables fix the bits of the samples.
void finishTables(uint index) {
    uvec4 counts;
    [[unroll]] for (uint plane = 0; plane < 4; ++plane) counts[plane] =
        Remap(slice.remap).state.counts[plane];
    Slices slices = Slices(args.slices);
    slices.at[index].flags = slice.flags;
    slices.at[index].chromaOffset = counts[0];
    slices.at[index].bits = planeBits(counts[0], counts[1], counts[2], counts[3], args.flags,
                                      (slice.flags & rawSamples) != 0, false);
}

// Loads `slice` and `progress`. False if there is nothing to do.
bool resumeTables(uint index) {
    slice = Slices(args.slices).at[index];
    if ((slice.flags & remapped) == 0) return false;
    progress = Remap(slice.remap).state.progress;
    return progress.phase != finished;
}

void walkTables(uint index) {
    for (uint turn = 0; turn < remapTurns && progress.phase != finished; ++turn) {
        if (progress.phase != entryPhase) codeNextSymbol(turn);
        if (progress.phase == entryPhase) takeEntry();
    }
    Remap(slice.remap).state.progress = progress;
    if (progress.phase == finished) {
        finishTables(index);
    } else {
        Words(args.unfinished).at[0] = 1;
    }
}
