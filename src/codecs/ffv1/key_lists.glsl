// For the passes that turn the floats of a slice into remap tables and ranks. Each plane of each slice is
// a list of keys, which moves between the slice's `values` and the spare room.

#include "codecs/ffv1/ffv1.h"
#include "codecs/ffv1/remap_state.glsl"
#include "picture/samples.glsl"

layout(local_size_x = keysPerGroup) in;

ARRAY_VIEW(Slices, Slice, 8);
ARRAY_VIEW(Pictures, Picture, 8);
ARGUMENTS(SortArguments);

struct List {
    Slice slice;
    uint plane;
    uint size;
};

List listAt(uint index) {
    const Slice slice = Slices(args.slices).at[index / args.planeCount];
    return List(slice, index % args.planeCount, slice.width * slice.height);
}

Words keysIn(List list, bool spare) {
    return Words(Address(keysOf(list.slice, list.plane)) + (spare ? args.spare : 0));
}

// For the passes that give each key an invocation: its list and place, if it has one.
bool ownKey(out List list, out uint place) {
    const uint index = linearGroup() / args.groupsPerList;
    if (index >= args.listCount) return false;
    list = listAt(index);
    place = linearGroup() % args.groupsPerList * keysPerGroup + gl_LocalInvocationIndex;
    return place < list.size;
}

// The sample of a picture that has this place in a list, before it is sorted.
Address sampleAt(Address pictures, List list, uint place, uint sampleBytes) {
    const Address plane = Pictures(pictures).at[list.slice.picture].planes[list.plane];
    const uint stride = Pictures(pictures).at[list.slice.picture].strides[list.plane];
    return rowAddress(plane, stride, list.slice.y + place / list.slice.width) +
           (list.slice.x + place % list.slice.width) * sampleBytes;
}

uint keyInFrame(List list, uint place) {
    return flipFloat(loadSample(sampleAt(args.pictures, list, place, args.depth / 8), 0, args.depth / 8),
                     args.depth);
}

// How many of `count` sorted keys from `first` lie below `key`, or with `orEqual` not above it.
uint countBelow(Words keys, uint first, uint count, uint key, bool orEqual) {
    uint below = 0;
    for (uint stride = count > 0 ? 1u << findMSB(count) : 0; stride > 0; stride /= 2) {
        const uint other = keys.at[first + min(below + stride, count) - 1];
        if (below + stride <= count && (other < key || (orEqual && other == key))) below += stride;
    }
    return below;
}
