#version 460
#extension GL_GOOGLE_include_directive : require

// Spreads the rows of one element over the planes of a frame.

#include "kernels/prelude.glsl"
#include "picture/packing.glsl"

// A continuous row may start within a word, and its runs then reach into one more.
const uint loadedWords = continuous ? runWords + 1 : runWords;

// Drops the lowest `bits`, under 32, from the first `count` + 1 words of the run.
void shiftDown(uint count, uint bits) {
    [[unroll]] for (uint i = 0; i < count; ++i) {
        packedWords[i] = packedWords[i] >> bits | packedWords[i + 1] << 1 << (31 - bits);
    }
}

// Reads a run of a row at any address. No word is touched that holds none of the row's bytes.
void loadRun(Address row, uint rowBytes, uint run) {
    uint skew = uint(row) & 3;
    Words words = Words(row - skew);
    uint first = run * runWords;
    uint last = (skew + rowBytes - 1) / 4;
    [[unroll]] for (uint i = 0; i < loadedWords; ++i) packedWords[i] = words.at[min(first + i, last)];
    if (skew != 0) {
        packedWords[loadedWords] = words.at[min(first + loadedWords, last)];
        shiftDown(loadedWords, 8 * skew);
    }
    [[unroll]] for (uint i = 0; i < loadedWords; ++i) packedWords[i] = swapAsStored(packedWords[i]);
}

// Returns how many datums of the first word belong to the run before. Only filled words keep any.
uint loadContinuousRun(uint row, uint run) {
    // Datums and words start together again after this many.
    const uint period = filled ? 3 : 16;
    uint first = row * args.rowDatums;
    uint phase = first % period;
    uint firstWord = first / period * wordOf(period) + wordOf(phase);
    uint wordCount = wordOf(phase + args.rowDatums - 1) - wordOf(phase) + 1 +
                     uint(straddlesWords(phase + args.rowDatums - 1));
    loadRun(args.firstRow + 4 * uint64_t(firstWord), 4 * wordCount, run);
    if (filled) return phase;
    shiftDown(runWords, bitOf(phase));
    return 0;
}

uint datumAt(uint datum) {
    uint value = packedWords[wordOf(datum)] >> (bitOf(datum) + args.shift);
    if (straddlesWords(datum)) value |= packedWords[wordOf(datum) + 1] << (32 - bitOf(datum));
    return maskToDepth(value);
}

void spreadDatums(uint skipped) {
    [[unroll]] for (uint channel = 0; channel < channelCount; ++channel) {
        [[unroll]] for (uint i = 0; i < wordsPerRun(channel); ++i) planeWords[channel][i] = 0;
    }
    [[unroll]] for (uint datum = 0; datum < runGroups * slotCount; ++datum) {
        uint value = datumAt(datum);
        if (continuous && filled) value = mix(value, datumAt(datum + 1), skipped == 1);
        if (continuous && filled) value = mix(value, datumAt(datum + 2), skipped == 2);
        uint bit = sampleOf(datum) * sampleBytes * 8;
        planeWords[channelOf(datum)][bit / 32] |= value << (bit % 32);
    }
}

// The last store of a row may reach into the padding that `rowAlignment` leaves, and no further.
void storeChannel(uint channel, uint row, uint run) {
    uint count = wordsPerRun(channel);
    uint words[] = planeWords[channel];
    [[unroll]] for (uint i = 0; i < count; i += accessWords(count)) {
        uint offset = 4 * (run * count + i);
        if (offset < args.widths[channel] * sampleBytes) {
            storeWords(channelRow(channel, row) + offset, accessWords(count),
                       uvec4(words[i], words[i + 1], words[i + 2], words[i + 3]));
        }
    }
}

void main() {
    uint run = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    if (row >= args.rowCount || run * runWords * 4 >= args.rowBytes) return;

    uint skipped = 0;
    if (continuous) {
        skipped = loadContinuousRun(row, run);
    } else {
        loadRun(args.firstRow + row * args.stride, args.rowBytes, run);
    }
    spreadDatums(skipped);
    [[unroll]] for (uint channel = 0; channel < channelCount; ++channel) storeChannel(channel, row, run);
}
