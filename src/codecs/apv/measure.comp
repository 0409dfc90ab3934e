#version 460
#extension GL_GOOGLE_include_directive : require

// An invocation measures a block at those QPs of its frame's window that are new.

#include "kernels/prelude.glsl"

const bool writing = false;

#include "codecs/apv/encode_block.glsl"

void main() {
    if (JOB.windowState == windowSettled) return;
    const BlockPlace place = ownBlock();
    if (!place.exists) return;
    const Neighbours neighbours = loadBlock(place);
    [[dont_unroll]] for (uint side = 0; side < windowQps; ++side) {
        const uint qp = JOB.window + side;
        if (isNewInWindow(side)) measuresAt(qp).at[place.number] = measureBlock(place, neighbours, qp);
    }
}
