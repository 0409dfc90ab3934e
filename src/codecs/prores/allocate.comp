#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup shares out a frame's budget. Each slice starts on its cheapest rung, and climbs from there
// in steps that remove ever less error for each byte. The steps of all slices are sorted into a histogram
// by that worth, and taken from the best down for as long as they fit.
// If the budget lies outside the window, the window is moved instead, to be measured again.

#include "kernels/prelude.glsl"

#include "codecs/prores/frame_jobs.glsl"
#include "kernels/stretches.glsl"

const uint binsInOctave = 64;
const uint binsEach = 20;
const uint bins = binsEach * invocations;

// Error shows far more in a smooth slice than its size says.
const int smoothnessBonus = 6 * int(binsInOctave);

shared uint stepBytes[bins];
shared uint cheapestBytes;
shared uint finestBytes;
shared uint lowestBinTaken;

// The logarithm in bins, straight between powers of two.
int roughLog(uint64_t value) {
    const uvec2 words = unpack32(value);
    const int top = words.y != 0 ? 32 + findMSB(words.y) : findMSB(words.x);
    return (top - 1) * int(binsInOctave) + int(value * binsInOctave >> top);
}

struct Climb {
    uint64_t gains[triedRungs];
    uint sizes[triedRungs];
    uint rung;  // Among those tried.
    uint64_t gain;
    uint bytes;
    int bin;  // Of the last step.
};

void moveTo(inout Climb climb, uint rung) {
    climb.rung = rung;
    [[unroll]] for (uint i = 0; i < triedRungs; ++i) {
        if (i != rung) continue;
        climb.gain = climb.gains[i];
        climb.bytes = climb.sizes[i];
    }
}

Climb startClimb(uint slice) {
    Climb climb;
    climb.bytes = ~0u;
    climb.gain = 0;
    climb.bin = int(bins) - 1;
    [[unroll]] for (uint rung = 0; rung < triedRungs; ++rung) {
        climb.gains[rung] = 0;
        climb.sizes[rung] = 0;
        [[unroll]] for (uint part = 0; part < colorParts; ++part) {
            const Measurement measurement =
                Measurements(JOB.measurements).at[measurementIndex(slice, part, rung)];
            climb.gains[rung] += measurement.gain;
            climb.sizes[rung] += measurement.bytes;
        }
        if (rung == windowRungs && climb.sizes[rung] > cheapSliceBytes()) climb.gains[rung] = 0;
        if (climb.sizes[rung] < climb.bytes ||
            (climb.sizes[rung] == climb.bytes && climb.gains[rung] > climb.gain))
            moveTo(climb, rung);
    }
    return climb;
}

// Takes the best step up, unless there is none from `lowestBin` on.
bool stepUp(inout Climb climb, uint slice, int lowestBin) {
    // Slices that are alike get different bins, so that some of them can take a step that not all can.
    const int offset = int(8 * binsInOctave + (slice * 0x9E3779B9u >> 28));
    int best = -1;
    uint target = 0;
    [[unroll]] for (uint rung = 0; rung < triedRungs; ++rung) {
        if (climb.sizes[rung] <= climb.bytes || climb.gains[rung] <= climb.gain) continue;
        const int worth =
            roughLog(climb.gains[rung] - climb.gain) - roughLog(climb.sizes[rung] - climb.bytes);
        const int bin = max(worth + offset + (rung == windowRungs ? smoothnessBonus : 0), 0);
        if (bin > best) target = rung;
        best = max(best, bin);
    }
    climb.bin = min(climb.bin, best);
    if (climb.bin < lowestBin) return false;
    moveTo(climb, target);
    return true;
}

void fillHistogram() {
    for (uint bin = gl_LocalInvocationIndex; bin < bins; bin += invocations) stepBytes[bin] = 0;
    cheapestBytes = 0;
    finestBytes = 0;
    lowestBinTaken = 0;
    barrier();
    uint cheapest = 0;
    uint finest = 0;
    for (uint slice = gl_LocalInvocationIndex; slice < args.sliceCount; slice += invocations) {
        Climb climb = startClimb(slice);
        cheapest += climb.bytes;
        finest += climb.sizes[0];
        for (uint before = climb.bytes; stepUp(climb, slice, 0); before = climb.bytes) {
            atomicAdd(stepBytes[climb.bin], climb.bytes - before);
        }
    }
    atomicAdd(cheapestBytes, cheapest);
    atomicAdd(finestBytes, finest);
    barrier();
}

void findLowestBin() {
    const uint highest = bins - 1 - binsEach * gl_LocalInvocationIndex;
    uint own = 0;
    for (uint i = 0; i < binsEach; ++i) own += stepBytes[highest - i];
    uint64_t total;
    uint spent = cheapestBytes + uint(sumBefore(own, total));
    for (uint i = 0; i < binsEach; ++i) {
        spent += stepBytes[highest - i];
        if (spent > args.budget) atomicMax(lowestBinTaken, highest - i + 1);
    }
    barrier();
}

// Each move keeps one rung, and only a move to finer rungs can be undone, so the search ends.
uint nextWindowState(uint window, uint state) {
    if (cheapestBytes > args.budget && window + windowRungs < rungCount) return windowMovedCoarser;
    if (finestBytes <= args.budget && window > 0 && state != windowMovedCoarser) return windowMovedFiner;
    return windowSettled;
}

// Returns the size of the slice.
uint allot(uint slice, uint window) {
    Climb climb = startClimb(slice);
    while (stepUp(climb, slice, int(lowestBinTaken))) continue;
    Allotments allotments = Allotments(JOB.allotments);
    allotments.at[slice].rung = triedRung(window, climb.rung);
    [[unroll]] for (uint part = 0; part < colorParts; ++part) {
        allotments.at[slice].sizes[part] =
            Measurements(JOB.measurements).at[measurementIndex(slice, part, climb.rung)].bytes;
    }
    if (alphaBits == 0) allotments.at[slice].sizes[alphaPart] = 0;
    return sliceHeaderBytes + climb.bytes + (alphaBits != 0 ? allotments.at[slice].sizes[alphaPart] : 0);
}

// Each invocation takes a stretch of the slices. Returns the size of them all.
uint allotAll(uint window) {
    const uvec2 stretch = ownStretch(args.sliceCount);
    uint own = 0;
    for (uint slice = stretch.x; slice < stretch.y; ++slice) {
        Allotments(JOB.allotments).at[slice].offset = own;
        own += allot(slice, window);
    }
    uint64_t total;
    const uint before = uint(sumBefore(own, total));
    for (uint slice = stretch.x; slice < stretch.y; ++slice)
        Allotments(JOB.allotments).at[slice].offset += before;
    return uint(total);
}

void main() {
    const uint window = JOB.window;
    const uint state = JOB.windowState;
    if (state == windowSettled) return;
    fillHistogram();
    findLowestBin();

    const uint next = nextWindowState(window, state);
    const uint total = next == windowSettled ? allotAll(window) : 0;
    if (gl_LocalInvocationIndex != 0) return;
    JOB.windowState = next;
    JOB.sliceBytes = total;
    if (next == windowMovedFiner) JOB.window = window - min(window, windowRungs - 1);
    if (next == windowMovedCoarser) JOB.window = min(window + windowRungs - 1, rungCount - windowRungs);
}
