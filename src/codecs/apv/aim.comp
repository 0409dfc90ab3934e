#version 460
#extension GL_GOOGLE_include_directive : require

// Puts a frame's window where its survey crosses the budget.

#include "kernels/prelude.glsl"

#include "codecs/apv/frame_jobs.glsl"

layout(local_size_x = 1) in;

void main() {
    const uint64_t surveyBudget = 8 * JOB.budget * args.surveyBlocks / (args.chunkCount * chunkBlocks);
    uint window = 0;
    while (window + 1 < coarsestQp(args.format.depth) && JOB.surveyBits[window + 1] > surveyBudget) ++window;
    JOB.window = window;
}
