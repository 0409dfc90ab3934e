#version 460
#extension GL_GOOGLE_include_directive : require

// The inverse of 15.4: a workgroup splits a tile of one level into its subbands. Each invocation filters runs
// of rows into shared memory, and then a column out of it. The rows of the dispatch are the subbands'.

#include "kernels/prelude.glsl"

#include "codecs/vc2/levels.glsl"

layout(local_size_x = 2 * analysisPairsAcross) in;

const int runsAcross = int(analysisPairsAcross) / runPairs;
const int tileRows = 2 * (int(tilePairsDown) + 2 * verticalMargin);

// A row has its even samples, then its odd ones. With the padding, lanes use different banks.
shared int tile[tileRows][2 * analysisPairsAcross + 1];

// The picture is padded with its last column and row.
void loadRun(Subband whole, int x, int y, out ivec4 values[2]) {
    if (sampleBytes != 0) {
        const Address row = rowAddress(JOB.picture.planes[ownLayer()], JOB.picture.strides[ownLayer()],
                                       min(y, COMPONENT.height - 1));
        const int middle = 1 << COMPONENT.depth - 1;
        uint samples[8];
        loadEight(row, max(x, 0), COMPONENT.width, sampleBytes, samples);
        [[unroll]] for (uint i = 0; i < 8; ++i) values[i / 4][i % 4] = int(samples[i]) - middle;
    } else {
        CoefficientQuads quads = CoefficientQuads(JOB.coefficients);
        const uint first = indexIn(whole, clamp(x, 0, int(whole.stride) - 8), min(y, whole.height - 1)) / 4;
        values[0] = quads.at[first];
        values[1] = quads.at[first + 1];
    }
}

void filterRun(Subband whole, ivec2 corner, int row, int run) {
    const ivec2 pairs = pairsOf(whole);
    const int start = corner.x + run * runPairs;
    const int y = 2 * clamp(corner.y - verticalMargin + row / 2, 0, pairs.y - 1) + row % 2;
    const WindowShape shape = shapeWindow(runPairs, horizontalMargin, start, pairs.x);
    [[unroll]] for (int first = 0; first < lengthOf(shape); first += runPairs) {
        ivec4 values[2];
        loadRun(whole, 2 * (start - horizontalMargin + first), y, values);
        [[unroll]] for (int i = 0; i < 8; ++i) window[i % 2][first + i / 2] = values[i / 4][i % 4]
                                                                              << levelShift;
    }
    extendWindow(shape, 0);
    extendWindow(shape, 1);
    analyzeWindow(horizontalWavelet, shape);
    [[unroll]] for (int i = 0; i < 2 * runPairs; ++i) {
        tile[row][i % 2 * analysisPairsAcross + run * runPairs + i / 2] =
            window[i % 2][horizontalMargin + i / 2];
    }
}

void filterColumn(ivec2 corner, ivec2 pairs, ivec2 rows) {
    const WindowShape shape = shapeWindow(int(tilePairsDown), verticalMargin, corner.y, pairs.y);
    [[unroll]] for (int row = 0; row < tileRows; ++row) {
        window[row % 2][row / 2] = tile[row][gl_LocalInvocationIndex];
    }
    analyzeWindow(verticalWavelet, shape);

    Coefficients coefficients = Coefficients(JOB.coefficients);
    const int side = int(gl_LocalInvocationIndex / analysisPairsAcross);
    const int x = placeOf(corner.x + int(gl_LocalInvocationIndex % analysisPairsAcross), side, splitsAcross);
    const Subband subbands[2] = {subbandOf(side, 0), subbandOf(side, 1)};
    if (x >= subbands[0].width) return;
    [[unroll]] for (int row = 0; row < 2 * tilePairsDown; ++row) {
        const int y = placeOf(corner.y + row / 2, row % 2, splitsDown);
        if (y >= rows.x && y < rows.y)
            coefficients.at[indexIn(subbands[row % 2], x, y)] = window[row % 2][verticalMargin + row / 2];
    }
}

void main() {
    const Subband whole = COMPONENT.lows[args.level + 1];
    const ivec2 pairs = pairsOf(whole);
    const ivec2 rows = rowsOf(ownLayer());
    const ivec2 corner = ivec2(gl_WorkGroupID.xy * uvec2(analysisPairsAcross, tilePairsDown)) +
                         ivec2(0, splitsDown ? rows.x : rows.x / 2);
    if (corner.x >= pairs.x || placeOf(corner.y, 0, splitsDown) >= rows.y) return;
    for (int row = int(gl_LocalInvocationIndex / runsAcross); row < tileRows; row += 2 * runPairs)
        filterRun(whole, corner, row, int(gl_LocalInvocationIndex % runsAcross));
    barrier();
    filterColumn(corner, pairs, rows);
}
