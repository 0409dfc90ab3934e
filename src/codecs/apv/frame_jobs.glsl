// How the encoding shaders find a frame's blocks and what they have made of them so far.

#include "codecs/apv/codes.glsl"
#include "codecs/apv/encode.h"

layout(constant_id = 0) const uint windowQps = 2;  // 1 for a fixed QP.

ARGUMENTS(EncodeArguments);
ARRAY_VIEW(Jobs, FrameJob, 8);
ARRAY_VIEW(StreamPlans, StreamPlan, 4);
ARRAY_VIEW(BlockMeasures, BlockMeasure, 8);
ARRAY_VIEW(Allotments, Allotment, 16);

#include "codecs/apv/blocks.glsl"

// Every grid has a layer for each frame.
#define JOB Jobs(args.jobs).at[gl_WorkGroupID.z]

struct BlockPlace {
    uint number;  // In the frame.
    uint stream;
    uint inStream;
    bool last;
    bool exists;  // The last chunk of a stream may not be full.
};

BlockPlace placeOfBlock(uint number) {
    if (number / chunkBlocks >= args.chunkCount) return BlockPlace(number, 0, 0, false, false);
    const uint stream = Words(args.streamOfChunk).at[number / chunkBlocks];
    const StreamPlan plan = StreamPlans(args.streams).at[stream];
    const uint inStream = number - plan.firstChunk * chunkBlocks;
    const uint blocks = blocksInTile(plan.tile, shiftOf(plan.component));
    return BlockPlace(number, stream, inStream, inStream + 1 >= blocks, inStream < blocks);
}

// Where a workgroup takes a chunk.
BlockPlace ownBlock() {
    return placeOfBlock(linearGroup() * chunkBlocks + gl_LocalInvocationIndex);
}

// Its quads are `chunkBlocks` apart.
Quads coefficientsOf(uint block) {
    return Quads(JOB.coefficients +
                 16 * uint64_t(block / chunkBlocks * 8 * chunkBlocks + block % chunkBlocks));
}

BlockMeasures measuresAt(uint qp) {
    return BlockMeasures(JOB.measures + 8 * uint64_t(qp % windowQps * args.chunkCount * chunkBlocks));
}

// Whether the finer (0) or the coarser (1) QP of the window is yet to be measured.
bool isNewInWindow(uint side) {
    const uint state = JOB.windowState;
    return state == windowAimed || state == (side == 0 ? windowMovedFiner : windowMovedCoarser);
}

uint bitsOfBlock(BlockMeasure measure, uint firstLevelK) {
    return measure.bits + (measure.firstLevel == 0 ? 0 : codeSize(measure.firstLevel - 1, firstLevelK));
}
