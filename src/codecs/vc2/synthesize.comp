#version 460
#extension GL_GOOGLE_include_directive : require

// 15.4 and 15.5: a workgroup makes a tile of one level from its subbands. Each invocation filters a column
// into shared memory, and then runs of rows out of it. The rows of the dispatch are those that it makes.

#include "kernels/prelude.glsl"

#include "codecs/vc2/levels.glsl"

layout(local_size_x = 2 * synthesisPairsAcross) in;

const int runsAcross = int(synthesisPairsAcross) / runPairs;
const int corePairs = int(synthesisPairsAcross) - 2 * horizontalMargin;

// By row, sample of a run, and run. With the padding, lanes that read together use different banks.
shared int tile[2 * tilePairsDown][2 * runPairs + 1][runsAcross];

void filterColumn(ivec2 corner, ivec2 pairs) {
    Coefficients coefficients = Coefficients(JOB.coefficients);
    const int column = int(gl_LocalInvocationIndex % synthesisPairsAcross);
    const int side = int(gl_LocalInvocationIndex / synthesisPairsAcross);
    const WindowShape shape = shapeWindow(int(tilePairsDown), verticalMargin, corner.y, pairs.y);
    [[unroll]] for (int parity = 0; parity < 2; ++parity) {
        const Subband subband = subbandOf(side, parity);
        const int x = placeOf(corner.x - horizontalMargin + column, side, splitsAcross);
        [[unroll]] for (int i = 0; i < lengthOf(shape); ++i) {
            const int y = placeOf(corner.y - verticalMargin + i, parity, splitsDown);
            window[parity][i] = coefficients.at[indexIn(subband, clamp(x, 0, int(subband.width) - 1),
                                                        clamp(y, 0, int(subband.height) - 1))];
        }
    }
    synthesizeWindow(verticalWavelet, shape);
    [[unroll]] for (int row = 0; row < 2 * tilePairsDown; ++row) {
        tile[row][2 * (column % runPairs) + side][column / runPairs] =
            window[row % 2][verticalMargin + row / 2];
    }
}

void filterRun(int row, int run, WindowShape shape, out ivec4 values[2]) {
    [[unroll]] for (int i = 0; i < 2 * lengthOf(shape); ++i) {
        window[i % 2][i / 2] = tile[row][i % (2 * runPairs)][run + i / (2 * runPairs)];
    }
    synthesizeWindow(horizontalWavelet, shape);
    [[unroll]] for (int i = 0; i < 2 * runPairs; ++i) {
        values[i / 4][i % 4] = window[i % 2][horizontalMargin + i / 2] + levelShift >> levelShift;
    }
}

void storePixels(int x, int y, ivec4 values[2]) {
    if (x >= COMPONENT.width) return;
    const int middle = 1 << COMPONENT.depth - 1;
    const uint upShift = COMPONENT.upShift;
    uint samples[8];
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        samples[i] = clamp(values[i / 4][i % 4], -middle, middle - 1) + middle << upShift;
    }
    const Address row = rowAddress(JOB.picture.planes[ownLayer()], JOB.picture.strides[ownLayer()], y);
    if (sampleBytes == 2) {
        storeHalves(row, x, 8, samples);
    } else {
        uvec2 words = uvec2(0);
        [[unroll]] for (uint i = 0; i < 8; ++i) words[i / 4] |= samples[i] << 8 * (i % 4);
        Pairs(row).at[x / 8] = words;
    }
}

void main() {
    const Subband whole = COMPONENT.lows[args.level + 1];
    const ivec2 pairs = pairsOf(whole);
    const ivec2 rows = rowsOf(ownLayer());
    const ivec2 corner = ivec2(gl_WorkGroupID.xy) * ivec2(corePairs, tilePairsDown) + ivec2(0, rows.x / 2);
    if (corner.x >= pairs.x || 2 * corner.y >= rows.y) return;
    filterColumn(corner, pairs);
    barrier();

    const int run = int(gl_LocalInvocationIndex % runsAcross);
    const int start = corner.x + run * runPairs;
    if (run * runPairs >= corePairs || start >= pairs.x) return;
    for (int row = int(gl_LocalInvocationIndex / runsAcross); row < 2 * tilePairsDown; row += 2 * runPairs) {
        const int y = 2 * corner.y + row;
        if (y < rows.x || y >= rows.y) continue;
        ivec4 values[2];
        filterRun(row, run, shapeWindow(runPairs, horizontalMargin, start, pairs.x), values);
        if (sampleBytes != 0) {
            storePixels(2 * start, y, values);
        } else {
            CoefficientQuads quads = CoefficientQuads(JOB.coefficients);
            const uint first = indexIn(whole, 2 * start, y) / 4;
            quads.at[first] = values[0];
            quads.at[first + 1] = values[1];
        }
    }
}
