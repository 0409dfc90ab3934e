#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4: writes the picture that is coded in place of the floats, of their ranks in the remap tables.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/key_lists.glsl"

void main() {
    List list;
    uint place;
    if (!ownKey(list, place)) return;
    const uint count = Remap(list.slice.remap).state.counts[list.plane];
    Words(sampleAt(args.ranks, list, place, 4)).at[0] =
        countBelow(keysIn(list, false), 0, count, keyInFrame(list, place), false);
}
