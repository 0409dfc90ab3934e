#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4, a workgroup to each sorted list in the spare room: makes the remap table of its distinct
// keys, and finds the least gap in each segment.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/key_lists.glsl"

const uint largestGap = 1 << 24;

shared uint firsts[keysPerGroup / 32];  // A bit for each key of this round that differs from the one before.
shared uint leastGaps[encoderSegments];

void main() {
    if (linearGroup() >= args.listCount) return;
    const List list = listAt(linearGroup());
    Words sorted = keysIn(list, true);
    const uint lane = gl_LocalInvocationIndex;
    for (uint segment = lane; segment < encoderSegments; segment += keysPerGroup)
        leastGaps[segment] = largestGap;

    uint count = 0;
    for (uint start = 0; start < list.size; start += keysPerGroup) {
        if (lane < firsts.length()) firsts[lane] = 0;
        barrier();
        const uint place = min(start + lane, list.size - 1);
        const uint key = sorted.at[place];
        const uint previous = sorted.at[max(place, 1) - 1];
        const bool first = start + lane < list.size && (place == 0 || key != previous);
        if (first) atomicOr(firsts[lane / 32], 1u << lane % 32);
        if (key != previous)
            atomicMin(leastGaps[(previous + 1) / (~0u / encoderSegments + 1)], key - previous);
        barrier();

        uint rank = count + bitCount(firsts[lane / 32] & ((1u << lane % 32) - 1));
        [[unroll]] for (uint word = 0; word < firsts.length(); ++word) {
            count += bitCount(firsts[word]);
            if (word < lane / 32) rank += bitCount(firsts[word]);
        }
        if (first) keysIn(list, false).at[rank] = key;
        barrier();
    }

    Remap remap = Remap(list.slice.remap);
    if (lane == 0) remap.state.counts[list.plane] = count;
    for (uint segment = lane; segment < encoderSegments; segment += keysPerGroup) {
        // A small multiplier saves less than its deltas cost.
        const uint gap = leastGaps[segment];
        remap.state.multipliers[gapIndex(list.plane, segment)] = gap < 16 || gap == largestGap ? 1 : gap;
    }
}
