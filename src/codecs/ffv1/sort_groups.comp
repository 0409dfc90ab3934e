#version 460
#extension GL_GOOGLE_include_directive : require

// Version 4: reads the keys of each list from the frame, and sorts each workgroup's share of them.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/key_lists.glsl"

shared uint keys[keysPerGroup];

void main() {
    List list;
    uint place;
    const bool real = ownKey(list, place);
    const uint lane = gl_LocalInvocationIndex;
    // Invocations past the end of a list come last in their group, and with the largest key they stay so.
    uint key = real ? keyInFrame(list, place) : ~0u;

    // A bitonic network.
    [[unroll]] for (uint size = 2; size <= keysPerGroup; size *= 2) {
        [[unroll]] for (uint distance = size / 2; distance > 0; distance /= 2) {
            keys[lane] = key;
            barrier();
            const uint other = keys[lane ^ distance];
            barrier();
            key = ((lane & distance) == 0) == ((lane & size) == 0) ? min(key, other) : max(key, other);
        }
    }
    if (real) keysIn(list, args.inSpare != 0).at[place] = key;
}
