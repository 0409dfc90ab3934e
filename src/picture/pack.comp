#version 460
#extension GL_GOOGLE_include_directive : require

// Gathers the planes of a frame into the rows of one element. Every byte has one writer.

#include "kernels/prelude.glsl"
#include "picture/packing.glsl"

uvec4 loadWords(Address from, uint count) {
    if (count == 4) return Quads(from).at[0];
    if (count == 2) return uvec4(Pairs(from).at[0], 0, 0);
    return uvec4(Words(from).at[0], 0, 0, 0);
}

// The last load of a row may reach into the padding that `rowAlignment` leaves, and no further.
void loadChannel(uint channel, uint row, uint run) {
    uint count = wordsPerRun(channel);
    [[unroll]] for (uint i = 0; i < count; i += accessWords(count)) {
        uint offset = 4 * (run * count + i);
        if (offset >= args.widths[channel] * sampleBytes) offset = 0;
        uvec4 words = loadWords(channelRow(channel, row) + offset, accessWords(count));
        [[unroll]] for (uint j = 0; j < accessWords(count); ++j) planeWords[channel][i + j] = words[j];
    }
}

// 0 for filler and beyond the end of the row.
uint sampleFor(uint datum, uint run) {
    uint channel = channelOf(datum);
    uint bit = sampleOf(datum) * sampleBytes * 8;
    bool inside = run * samplesPerRun(channel) + sampleOf(datum) < args.widths[channel];
    return mix(0u, maskToDepth(planeWords[channel][bit / 32] >> (bit % 32)), inside);
}

void gatherDatums(uint run) {
    [[unroll]] for (uint i = 0; i < runWords; ++i) packedWords[i] = 0;
    [[unroll]] for (uint datum = 0; datum < runGroups * slotCount; ++datum) {
        uint value = sampleFor(datum, run);
        packedWords[wordOf(datum)] |= value << (bitOf(datum) + args.shift);
        if (straddlesWords(datum)) packedWords[wordOf(datum) + 1] |= value >> (32 - bitOf(datum));
    }
    [[unroll]] for (uint i = 0; i < runWords; ++i) packedWords[i] = swapAsStored(packedWords[i]);
}

void storeWholeRun(Address to, uint access) {
    [[unroll]] for (uint i = 0; i < runWords; i += access) {
        storeWords(to + 4 * i, access,
                   uvec4(packedWords[i], packedWords[i + 1], packedWords[i + 2], packedWords[i + 3]));
    }
}

// For the end of a row, and for rows that start within a word.
void storeBytes(Address to, uint count) {
    for (uint byte = 0; byte < count; ++byte) {
        // A variable index would move the run from registers to memory.
        uint word = 0;
        [[unroll]] for (uint i = 0; i < runWords; ++i) word = mix(word, packedWords[i], i == byte / 4);
        Bytes(to).at[byte] = uint8_t(word >> (byte % 4 * 8));
    }
}

void main() {
    uint run = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    uint offset = run * runWords * 4;
    if (row >= args.rowCount || offset >= args.rowBytes) return;

    [[unroll]] for (uint channel = 0; channel < channelCount; ++channel) loadChannel(channel, row, run);
    gatherDatums(run);

    Address to = args.firstRow + row * args.stride + offset;
    uint count = min(runWords * 4, args.rowBytes - offset);
    if (count < runWords * 4 || uint(to) % 4 != 0) {
        storeBytes(to, count);
    } else if (uint(to) % (4 * accessWords(runWords)) == 0) {
        storeWholeRun(to, accessWords(runWords));
    } else {
        storeWholeRun(to, 1);
    }
}
