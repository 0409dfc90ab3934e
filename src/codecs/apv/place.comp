#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup finds where each block of a stream starts, and so the stream's size. The grid is streams by
// sides of the window.

#include "kernels/prelude.glsl"

#include "codecs/apv/frame_jobs.glsl"
#include "kernels/stretches.glsl"

shared uint lastFirstLevels[invocations];

// 5.3.16: a block with no AC level passes on that of the block before it.
uint passOn(uint firstLevel, BlockMeasure measure) {
    return measure.firstLevel != 0 ? measure.firstLevel : firstLevel;
}

uint firstLevelBefore(BlockMeasures measures, uvec2 stretch) {
    uint level = 0;
    for (uint block = stretch.x; block < stretch.y; ++block) level = passOn(level, measures.at[block]);
    lastFirstLevels[gl_LocalInvocationIndex] = level;
    barrier();
    level = 0;
    for (uint other = gl_LocalInvocationIndex; other > 0 && level == 0; --other)
        level = lastFirstLevels[other - 1];
    return level;
}

// Returns the bit after the stretch. Only if it is `placing` are the measures replaced.
uint walk(BlockMeasures measures, uvec2 stretch, uint firstLevel, uint bit, bool placing) {
    for (uint block = stretch.x; block < stretch.y; ++block) {
        const BlockMeasure measure = measures.at[block];
        const uint k = levelParameter(firstLevel);
        if (placing) measures.at[block] = BlockMeasure(bit, k);
        bit += bitsOfBlock(measure, k);
        firstLevel = passOn(firstLevel, measure);
    }
    return bit;
}

void main() {
    if (!isNewInWindow(gl_WorkGroupID.y)) return;
    const uint qp = JOB.window + gl_WorkGroupID.y;
    const StreamPlan plan = StreamPlans(args.streams).at[gl_WorkGroupID.x];
    const uvec2 stretch =
        plan.firstChunk * chunkBlocks + ownStretch(blocksInTile(plan.tile, shiftOf(plan.component)));
    BlockMeasures measures = measuresAt(qp);

    const uint firstLevel = firstLevelBefore(measures, stretch);
    uint64_t bits;
    const uint64_t before = sumBefore(walk(measures, stretch, firstLevel, 0, false), bits);
    walk(measures, stretch, firstLevel, uint(before), true);
    if (gl_LocalInvocationIndex == 0) {
        Allotments(JOB.allotments).at[gl_WorkGroupID.x].sizes[qp % windowQps] = uint((bits + 7) / 8);
    }
}
