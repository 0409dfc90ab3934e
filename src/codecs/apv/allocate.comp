#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup gives each stream of a frame its QP and its place in the packet.
// If the budget lies outside the window, the window is moved instead, to be measured again.

#include "kernels/prelude.glsl"

#include "codecs/apv/frame_jobs.glsl"
#include "codecs/apv/stretches.glsl"

shared bool takesFiner[4 * mostTilesAlong * mostTilesAlong];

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

// A move keeps one QP, which then rules out the way back, so the search ends. The last 128th of the budget is
// not worth a move.
uint nextWindowState(uint window, uint64_t finerBytes, uint64_t coarserBytes) {
    if (finerBytes <= JOB.budget) {
        return window > 0 && finerBytes < JOB.budget - JOB.budget / 128 ? windowMovedFiner : windowSettled;
    }
    return coarserBytes > JOB.budget && window + 1 < coarsestQp(depth) ? windowMovedCoarser : windowSettled;
}

// A prime over any count of streams scatters the turns over the picture.
uint streamInTurn(uint turn) {
    return turn * 7919 % args.streamCount;
}

uint costOfFiner(uint stream, uint window) {
    return sizeAt(stream, window) - min(sizeAt(stream, window + 1), sizeAt(stream, window));
}

// Streams take the finer QP in turn, for as long as that fits.
void chooseQps(uvec2 stretch, uint window, uint64_t coarserBytes, bool allFiner) {
    uint64_t own = 0;
    for (uint turn = stretch.x; turn < stretch.y; ++turn) own += costOfFiner(streamInTurn(turn), window);
    uint64_t total;
    uint64_t spent = coarserBytes + sumBefore(own, total);
    for (uint turn = stretch.x; turn < stretch.y; ++turn) {
        spent += costOfFiner(streamInTurn(turn), window);
        takesFiner[streamInTurn(turn)] = allFiner || spent <= JOB.budget;
    }
    barrier();
}

uint qpOf(uint stream, uint window) {
    return takesFiner[stream] ? window : window + 1;
}

// 5.3.4 and 5.3.12: a tile's size and header come before its first stream.
uint bytesBefore(uint stream) {
    return stream % components == 0 ? 4 + tileHeaderBytes(components) : 0;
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
        chooseQps(stretch, window, coarserBytes, windowQps == 1 || finerBytes <= JOB.budget);
        total = allot(stretch, window);
    }
    if (gl_LocalInvocationIndex != 0) return;
    JOB.windowState = next;
    JOB.tileBytes = total;
    JOB.window = window + uint(next == windowMovedCoarser) - uint(next == windowMovedFiner);
}
