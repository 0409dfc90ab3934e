#version 460
#extension GL_GOOGLE_include_directive : require

// Adds up the bits of some blocks from all over a frame. The grid is groups of them by QPs.

#include "kernels/prelude.glsl"

const bool writing = false;

#include "codecs/apv/encode_block.glsl"

shared uint groupBits;

// One from each of `surveyBlocks` stretches of the frame, and not in step with its tiles.
uint surveyedBlock(uint number) {
    const uint blocks = args.chunkCount * chunkBlocks;
    const uint start = uint(uint64_t(number) * blocks / args.surveyBlocks);
    return start + (number * 0x9E3779B9u >> 8) % (blocks / args.surveyBlocks);
}

void main() {
    const uint qp = gl_WorkGroupID.y;
    groupBits = 0;
    barrier();
    const BlockPlace place = placeOfBlock(surveyedBlock(gl_GlobalInvocationID.x));
    if (place.exists) {
        const Neighbours neighbours = loadBlock(place);
        atomicAdd(groupBits, bitsOfBlock(measureBlock(place, neighbours, qp),
                                         guessFirstLevelK(neighbours, quantizerFor(qp))));
    }
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicAdd(JOB.surveyBits[qp], groupBits);
}
