#version 460
#extension GL_GOOGLE_include_directive : require

// Golomb-Rice codes one step of symbols, an invocation to each slice.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"

#include "codecs/ffv1/golomb.glsl"
#include "codecs/ffv1/sample_model.glsl"
#include "codecs/ffv1/slice_writer.glsl"
#include "codecs/ffv1/symbols.glsl"

uint runIndex;
uint largestErrorSum = 0;

// RFC 9043, 3.8.2.1
void writeSigned(int value, uint k) {
    const uint code = uint(value << 1 ^ value >> 31);
    const uint prefix = code >> k;
    const bool escape = prefix >= escapePrefix;
    writeBits(writer, escape ? escapePrefix + sampleBits : prefix + 1 + k,
              escape ? code - (escapePrefix - 1) : 1u << k | code - (prefix << k));
}

// 3.8.2.4
void writeScalar(Pairs contexts, uint context, int difference) {
    GolombState state = unpackState(contexts.at[context]);
    const int value = wrapDifference(difference - state.bias, sampleBits);
    writeSigned(mirrorByDrift(state, value), suffixBits(state));
    largestErrorSum = max(largestErrorSum, state.errorSum + abs(value));
    updateState(state, value);
    contexts.at[context] = packState(state);
}

// 3.8.2.2. A run is written as it grows, a one for each full length; `run` is what remains.
void encodeLine(Lines symbols, uint start, uint width, Pairs contexts, uint runContext) {
    bool inRun = false;
    uint run = 0;
    int next = symbols.at[lineIndex(start)];
    for (uint x = 0; x < width; ++x) {
        const uint context = symbolContext(next);
        int difference = symbolDifference(next);
        next = symbols.at[lineIndex(start + min(x + 1, width - 1))];

        inRun = inRun || context == runContext;
        if (inRun && difference == 0) {
            if (++run == 1u << runBits(runIndex)) {
                writeBits(writer, 1, 1);
                run = 0;
                ++runIndex;
            }
            continue;
        }
        if (inRun) {
            writeBits(writer, 1 + runBits(runIndex), run);
            runIndex -= min(runIndex, 1);
            run = 0;
            inRun = false;
            // 3.8.2.4.1
            if (difference > 0) --difference;
        }
        writeScalar(contexts, context, difference);
    }
    if (run > 0) writeBits(writer, 1, 1);
}

void main() {
    uint index;
    if (!coderSlice(index)) return;
    const Slice slice = Slices(args.slices).at[index];
    resumeWriter(slice);
    runIndex = args.firstRow == 0 ? 0 : slice.coder.runIndex;

    const Area area = stepArea(slice);
    const uint lineCount = (endRow(area) - args.firstRow) * args.planeCount;
    for (uint line = 0; line < lineCount; ++line) {
        const uint plane = args.firstPlane + line % args.planeCount;
        sampleBits = bitsOf(slice, plane);
        encodeLine(linesOf(index), line * area.width, area.width, Pairs(slice.states),
                   contextPlane(plane) * slice.contexts);
    }

    if (largestErrorSum > 0xFFFF) Slices(args.slices).at[index].flags |= largeErrorSum;
    if ((args.flags & lastStep) != 0) {
        finishSlice(index);
    } else {
        suspendWriter(index, 0, 0, runIndex);
    }
}
