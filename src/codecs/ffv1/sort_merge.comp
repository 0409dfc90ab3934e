#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4: merges the sorted runs of each list in pairs. Each key finds its own place by a search.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/key_lists.glsl"

void main() {
    List list;
    uint place;
    if (!ownKey(list, place)) return;
    Words keys = keysIn(list, args.inSpare != 0);
    const uint key = keys.at[place];

    const bool inSecondRun = (place & args.runLength) != 0;
    const uint otherRun = min((place ^ args.runLength) & -args.runLength, list.size);
    const uint before =
        countBelow(keys, otherRun, min(args.runLength, list.size - otherRun), key, inSecondRun);
    keysIn(list, args.inSpare == 0).at[(place & ~args.runLength) + before] = key;
}
