// What the pack and unpack shaders share.
//
// An invocation moves one *run*: so many groups of a row that they are whole words both when packed and
// in each plane. The place of every datum in a run is then a constant, and the run stays in registers.

#include "picture/packing.h"
#include "picture/samples.glsl"

layout(local_size_x = packingGroupRuns, local_size_y = packingGroupRows) in;

layout(constant_id = 0) const uint pitch = 8;
layout(constant_id = 1) const bool filled = false;
layout(constant_id = 2) const bool continuous = false;
layout(constant_id = 3) const uint sampleBytes = 1;
layout(constant_id = 4) const uint runGroups = 4;
layout(constant_id = 5) const uint runWords = 1;
layout(constant_id = 6) const uint slotCount = 1;
layout(constant_id = 7) const uint channelCount = 1;
layout(constant_id = 8) const uint slotChannels = 0;     // Two bits for each slot.
layout(constant_id = 9) const uint secondSlots = 0;      // A bit for each slot that repeats a channel.
layout(constant_id = 10) const uint doubleChannels = 0;  // A bit for each channel with two slots.

ARGUMENTS(PackingArguments);

// The run in both forms. The spare words let a uvec4 start at any word.
uint packedWords[maxRunWords + 3];
uint planeWords[4][maxRunWords + 3];

uint samplesPerGroup(uint channel) {
    return 1 + (doubleChannels >> channel & 1);
}

uint samplesPerRun(uint channel) {
    return runGroups * samplesPerGroup(channel);
}

uint wordsPerRun(uint channel) {
    return samplesPerRun(channel) * sampleBytes / 4;
}

uint channelOf(uint datum) {
    return slotChannels >> (datum % slotCount * 2) & 3;
}

// Which of the run's samples in its channel a datum is.
uint sampleOf(uint datum) {
    return datum / slotCount * samplesPerGroup(channelOf(datum)) + (secondSlots >> (datum % slotCount) & 1);
}

// The word in which a datum starts, and the bit there, not counting the shift.
uint wordOf(uint datum) {
    return filled ? datum / 3 : datum * pitch / 32;
}

uint bitOf(uint datum) {
    if (filled) return pitch * (args.highFirst != 0 ? 2 - datum % 3 : datum % 3);
    return datum * pitch % 32;
}

bool straddlesWords(uint datum) {
    return !filled && bitOf(datum) + pitch > 32;
}

uint maskToDepth(uint value) {
    return value & (~0u >> (32 - args.depth));
}

uint swapAsStored(uint word) {
    if (pitch == 8) return word;
    uint halvesSwapped = (word & 0x00ff00ffu) << 8 | word >> 8 & 0x00ff00ffu;
    uint reversed = halvesSwapped << 16 | halvesSwapped >> 16;
    return args.swapBytes == 4 ? reversed : args.swapBytes == 2 ? halvesSwapped : word;
}

// The widest access, in words, into which `count` words divide.
uint accessWords(uint count) {
    return count % 4 == 0 ? 4 : count % 2 == 0 ? 2 : 1;
}

void storeWords(Address to, uint count, uvec4 words) {
    if (count == 4) {
        Quads(to).at[0] = words;
    } else if (count == 2) {
        Pairs(to).at[0] = words.xy;
    } else {
        Words(to).at[0] = words.x;
    }
}

Address channelRow(uint channel, uint storedRow) {
    uint y = args.bottomUp != 0 ? args.rowCount - 1 - storedRow : storedRow;
    return rowAddress(args.channels.planes[channel], args.channels.strides[channel], y);
}
