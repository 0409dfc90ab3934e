#version 460
#extension GL_GOOGLE_include_directive : require

// Places a frame's window around the point of the ladder at which its survey starts to fit the budget.

#include "kernels/prelude.glsl"

#include "codecs/prores/frame_jobs.glsl"

layout(local_size_x = 1) in;

void main() {
    uint fitting = 0;
    while (fitting + 1 < surveyedRungs && JOB.surveyBytes[fitting] > args.surveyBudget) ++fitting;
    uint rung = 2 * fitting;
    if (fitting > 0 && JOB.surveyBytes[fitting - 1] + JOB.surveyBytes[fitting] <= 2 * args.surveyBudget)
        --rung;
    JOB.window = clamp(int(rung) - int(windowRungs) / 2, 0, int(rungCount - windowRungs));
}
