#version 460
#extension GL_GOOGLE_include_directive : require

// Before encoding, a workgroup to each slice: chooses its Quantization Table Sets from a sample of its
// pixels, resets its contexts, and writes its header.

#include "kernels/prelude.glsl"

layout(local_size_x = 64) in;

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/reset_states.glsl"
#include "codecs/ffv1/sample_model.glsl"
#include "codecs/ffv1/slice_writer.glsl"

const uint largestExponent = 30;

// One invocation writes the header.
const uint laneCount = 1;
uint ownLane() {
    return 0;
}

#include "codecs/ffv1/frame_access.glsl"
#include "codecs/ffv1/range_encoder.glsl"

ARRAY_VIEW(Headers, SliceHeaders, 4);

// Pixels are sampled on a grid of this many by this many.
const uint probeGrid = 16;

// For each plane, the sum of the bit lengths of the differences at those pixels.
shared uint activity[4];

void measurePlanes(Slice slice, Area area, uint firstPlane) {
    if (area.width < 2 || area.height < 2) return;
    const Window window = windowOf(slice, area, firstPlane);
    ivec4 lengths = ivec4(0);
    for (uint probe = gl_LocalInvocationIndex; probe < probeGrid * probeGrid; probe += gl_WorkGroupSize.x) {
        const uint x = 1 + probe % probeGrid * (area.width - 1) / probeGrid;
        const uint y = 1 + probe / probeGrid * (area.height - 1) / probeGrid;
        const ivec4 pixel = loadPixel(window, x, y);
        const ivec4 left = loadPixel(window, x - 1, y);
        const ivec4 top = loadPixel(window, x, y - 1);
        const ivec4 topLeft = loadPixel(window, x - 1, y - 1);
        [[unroll]] for (uint p = 0; p < interleaved; ++p) {
            lengths[p] += findMSB(abs(pixel[p] - predict(left[p], top[p], topLeft[p]))) + 1;
        }
    }
    [[unroll]] for (uint p = 0; p < interleaved; ++p) atomicAdd(activity[firstPlane + p], lengths[p]);
}

uint chooseSet(SliceHeaders headers, uint measured) {
    uint set = 0;
    [[unroll]] for (uint limit = 0; limit < encoderSets - 1; ++limit) {
        if (measured > headers.activityLimits[limit]) ++set;
    }
    return set;
}

uint chooseSets(SliceHeaders headers) {
    uvec3 sums = uvec3(0);
    uvec3 planes = uvec3(0);
    for (uint plane = 0; plane < args.framePlanes; ++plane) {
        const uvec3 belongs = uvec3(equal(uvec3(contextPlane(plane)), uvec3(0, 1, 2)));
        sums += belongs * activity[plane];
        planes += belongs;
    }
    const uvec3 means = sums / max(planes, 1);
    // Decoders differ on which index the alpha of a grey picture takes, so both are the same.
    const uint third = planes.z > 0 ? means.z : means.y;
    return chooseSet(headers, means.x) | chooseSet(headers, means.y) << 8 | chooseSet(headers, third) << 16;
}

// RFC 9043, 4.6: the value of each field of the header in turn.
uint headerField(SliceHeaders headers, Slice slice, uint field) {
    if (field < 2) return field == 0 ? slice.cell % headers.columns : slice.cell / headers.columns;
    if (field < 4) return 0;
    field -= 4;
    if (field < headers.setIndexCount) return slice.sets >> 8 * field & 255;
    field -= headers.setIndexCount;
    if (field < 3)
        return field == 0   ? headers.pictureStructure
               : field == 1 ? headers.aspectNumerator
                            : headers.aspectDenominator;
    // Version 4: slice_coding_mode, the weights of a colour transform, and remap_mode.
    field -= 3;
    if (field == 0) return 0;
    return field + 1 < headers.version4Fields ? 1 : (slice.flags & remapped) != 0 ? 2 : 0;
}

void writeHeader(SliceHeaders headers, Slice slice, uint index) {
    writer = openWriter(slice.bytes, slice.size);
    resumeRange(0, 0xFF00);
    // 4.4: keyframe.
    if (slice.cell == 0) codeBit(128, true);
    states = freshContext();
    const uint version3Fields = 7 + headers.setIndexCount;
    [[dont_unroll]] for (uint field = 0; field < version3Fields + headers.version4Fields; ++field) {
        flushDigits();
        // Version 4: reset_contexts.
        if (field == version3Fields) codeSlot(zeroSlot, true, false);
        codeSymbol(int(headerField(headers, slice, field)), false);
    }
    if ((args.flags & golombSamples) != 0) finishRange();
    suspendRange(index);
}

void main() {
    const uint index = linearGroup();
    if (index >= args.sliceCount) return;
    Slice slice = Slices(args.slices).at[index];
    const SliceHeaders headers = Headers(args.headers).at[0];

    if (gl_LocalInvocationIndex < 4) activity[gl_LocalInvocationIndex] = 0;
    loadTransitions();
    barrier();
    for (uint plane = 0; plane < args.framePlanes; plane += interleaved) {
        const bool subsampled = cellSide > 1 || (args.framePlanes > 2 && contextPlane(plane) == 1);
        measurePlanes(
            slice,
            areaOf(slice, subsampled ? headers.chromaShiftX : 0, subsampled ? headers.chromaShiftY : 0),
            plane);
    }
    resetStates(slice, headers.contextPlaneCount, (args.flags & golombSamples) != 0);
    barrier();

    if (gl_LocalInvocationIndex == 0) {
        slice.sets = chooseSets(headers);
        Slices(args.slices).at[index].sets = slice.sets;
        writeHeader(headers, slice, index);
    }
}
