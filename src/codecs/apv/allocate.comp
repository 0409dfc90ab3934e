#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup gives each stream of a frame its QP and its place in the packet.
// If the budget lies outside the window, the window is moved instead, to be measured again.

#include "kernels/prelude.glsl"

#include "codecs/apv/frame_jobs.glsl"
#include "kernels/stretches.glsl"

// The bytes that the finer QP would add to each stream. 0 once it has that QP.
shared uint finerCosts[4 * mostTilesAlong * mostTilesAlong];

uint sizeAt(uint stream, uint qp) {
    return Allotments(JOB.allotments).at[stream].sizes[qp % windowQps];
}

uint64_t totalAt(uvec2 stretch, uint qp) {
    uint64_t own = 0;
    for (uint stream = stretch.x; stream < stretch.y; ++stream) own += sizeAt(stream, qp);
    uint64_t total;
    sumBefore(own, total);
    return total;
}

// A move keeps one QP, which then rules out the way back, so the search ends. The last 512th of the budget is
// not worth a move.
uint nextWindowState(uint window, uint64_t finerBytes, uint64_t coarserBytes) {
    if (finerBytes <= JOB.budget) {
        return window > 0 && finerBytes < JOB.budget - JOB.budget / 512 ? windowMovedFiner : windowSettled;
    }
    return coarserBytes > JOB.budget && window + 1 < coarsestQp(args.format.depth) ? windowMovedCoarser
                                                                                   : windowSettled;
}

// A prime over any count of tiles scatters the turns over the picture. Luma goes first, so that the smaller
// streams of chroma can fill what it leaves.
uint streamInTurn(uint turn) {
    const uint tiles = args.streamCount / args.format.components;
    return turn * 7919 % tiles * args.format.components + turn / tiles;
}

// Streams take the finer QP in turn, if that still fits.
void chooseQps(uvec2 stretch, uint window, uint64_t spare) {
    for (uint stream = stretch.x; stream < stretch.y; ++stream) {
        finerCosts[stream] = sizeAt(stream, window) - min(sizeAt(stream, window + 1), sizeAt(stream, window));
    }
    barrier();
    for (uint turn = 0; gl_LocalInvocationIndex == 0 && turn < args.streamCount; ++turn) {
        const uint stream = streamInTurn(turn);
        if (finerCosts[stream] > spare) continue;
        spare -= finerCosts[stream];
        finerCosts[stream] = 0;
    }
    barrier();
}

uint qpOf(uint stream, uint window) {
    return finerCosts[stream] == 0 ? window : window + 1;
}

// 5.3.4 and 5.3.12: a tile's size and header come before its first stream.
uint bytesBefore(uint stream) {
    return stream % args.format.components == 0 ? 4 + tileHeaderBytes(args.format.components) : 0;
}

// Returns the size of all the tiles.
uint64_t allot(uvec2 stretch, uint window) {
    uint64_t own = 0;
    for (uint stream = stretch.x; stream < stretch.y; ++stream) {
        own += bytesBefore(stream) + sizeAt(stream, qpOf(stream, window));
    }
    uint64_t total;
    uint offset = uint(sumBefore(own, total));
    for (uint stream = stretch.x; stream < stretch.y; ++stream) {
        offset += bytesBefore(stream);
        Allotments(JOB.allotments).at[stream].qp = qpOf(stream, window);
        Allotments(JOB.allotments).at[stream].offset = offset;
        offset += sizeAt(stream, qpOf(stream, window));
    }
    return total;
}

void main() {
    const uint window = JOB.window;
    if (JOB.windowState == windowSettled) return;
    const uvec2 stretch = ownStretch(args.streamCount);
    const uint64_t finerBytes = totalAt(stretch, window);
    const uint64_t coarserBytes = totalAt(stretch, window + 1);
    const uint next = windowQps == 1 ? windowSettled : nextWindowState(window, finerBytes, coarserBytes);

    uint64_t total = 0;
    if (next == windowSettled) {
        chooseQps(stretch, window,
                  finerBytes <= JOB.budget ? ~0ul : JOB.budget - min(coarserBytes, JOB.budget));
        total = allot(stretch, window);
    }
    if (gl_LocalInvocationIndex != 0) return;
    JOB.windowState = next;
    JOB.tileBytes = total;
    JOB.window = window + uint(next == windowMovedCoarser) - uint(next == windowMovedFiner);
}
