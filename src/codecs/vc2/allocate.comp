#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup gives each High Quality slice of a picture its index and its place, or else moves the window.

#include "kernels/prelude.glsl"

const uint layersInJob = 1;

#include "codecs/vc2/targets.glsl"

layout(local_size_x = allocationLanes) in;

const uint headerBytes = slicePrefixBytes + 1 + componentCount;
const uint longestLength = 255;

shared u64vec4 sums[allocationLanes];

SliceTarget target;
uint scaler;

// The sum over the lanes before this one, and over all.
u64vec4 sumBefore(u64vec4 value, out u64vec4 total) {
    const uint lane = gl_LocalInvocationIndex;
    u64vec4 sum = value;
    for (uint distance = 1; distance <= allocationLanes; distance *= 2) {
        barrier();
        sums[lane] = sum;
        barrier();
        if (lane >= distance) sum += sums[lane - distance];
    }
    total = sums[allocationLanes - 1];
    return sum - value;
}

// In units of the scaler. FFmpeg misreads a length of 0, and some after a component: see slicePrefixBytes.
uint lengthOf(uint bits, uint component) {
    const uint least = max(divideUp(bits, 8 * scaler), 1);
    return least + uint(component > 0 && (least & 5) == 1);
}

// At one index of the window.
uvec3 lengthsOf(uint slice, uint choice) {
    uvec3 lengths;
    [[unroll]] for (uint component = 0; component < componentCount; ++component) {
        const uint bits =
            Words(target.measurements).at[windowSize * measurementIndex(slice, component) + choice];
        lengths[component] = lengthOf(bits, component);
    }
    return lengths;
}

// A length that is over its byte costs more than any budget.
uint bytesOf(uvec3 lengths) {
    if (any(greaterThan(lengths, uvec3(longestLength)))) return ~0u;
    return headerBytes + scaler * (lengths.x + lengths.y + lengths.z);
}

// Slices are dealt to the lanes in turn. Those of the first `finerLanes` take the index before `fitting`.
uint choiceFor(uint slice, uint fitting, uint finerLanes) {
    return fitting - uint(slice % allocationLanes < finerLanes);
}

void placeSlices(uint fitting, uint finerLanes) {
    const uint share = divideUp(args.sliceCount, allocationLanes);
    const uint first = gl_LocalInvocationIndex * share;
    const uint end = min(first + share, args.sliceCount);
    uint64_t bytes = 0;
    for (uint slice = first; slice < end; ++slice)
        bytes += bytesOf(lengthsOf(slice, choiceFor(slice, fitting, finerLanes)));
    u64vec4 total;
    uint64_t offset = sumBefore(u64vec4(bytes), total).x;

    const uint across = GEOMETRY.slicesAcross;
    for (uint slice = first; slice < end; ++slice) {
        const uint choice = choiceFor(slice, fitting, finerLanes);
        const uvec3 lengths = lengthsOf(slice, choice);
        const uint index = min(target.firstIndex + choice, coarsestIndex);
        Allotments(target.allotments).at[slice] = Allotment(uint(offset), pack32(u8vec4(index, lengths)));
        offset += bytesOf(lengths);
        if ((slice + 1) % across == 0) Words(target.rowEnds).at[slice / across] = uint(min(offset, ~0u));
    }
}

// Windows overlap by one index, so that the two either side of the budget come to lie in one.
void moveWindow(bool up) {
    TARGET.firstIndex =
        up ? target.firstIndex + windowSize - 1 : max(target.firstIndex, windowSize - 1) - (windowSize - 1);
    TARGET.windowState = up ? windowHasRisen : windowIsFree;
    TARGET.longest = 0;
}

void main() {
    target = TARGET;
    if (target.windowState == windowIsSettled) return;
    scaler =
        target.fixedScaler != 0 ? target.fixedScaler : max(divideUp(target.longest, 8 * longestLength), 1);
    u64vec4 own = u64vec4(0);
    for (uint slice = gl_LocalInvocationIndex; slice < args.sliceCount; slice += allocationLanes) {
        [[unroll]] for (uint i = 0; i < windowSize; ++i) own[i] += bytesOf(lengthsOf(slice, i));
    }
    u64vec4 totals;
    const u64vec4 upToOwn = sumBefore(own, totals) + own;

    uint fitting = 0;
    while (target.budget != unlimitedBudget && fitting < windowSize && totals[fitting] > target.budget)
        ++fitting;
    if (fitting == windowSize ||
        (fitting == 0 && target.firstIndex > 0 && target.windowState == windowIsFree)) {
        if (gl_LocalInvocationIndex == 0) moveWindow(fitting == windowSize);
        return;
    }
    const bool finer =
        fitting > 0 && totals[fitting] + (upToOwn[fitting - 1] - upToOwn[fitting]) <= target.budget;
    u64vec4 finerLanes;
    sumBefore(u64vec4(finer), finerLanes);
    placeSlices(fitting, uint(finerLanes.x));
    if (gl_LocalInvocationIndex == 0) {
        TARGET.sizing.scaler = scaler;
        TARGET.windowState = windowIsSettled;
    }
}
