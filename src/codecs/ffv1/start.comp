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
    const uint second =
        chooseSet(headers, headers.planeCount > 2 ? (activity[1] + activity[2]) / 2 : activity[1]);
    // Decoders differ on which index the alpha of a grey picture takes, so both are the same.
    const uint third = headers.planeCount > 2 ? chooseSet(headers, activity[3]) : second;
    return chooseSet(headers, activity[0]) | second << 8 | third << 16;
}

// RFC 9043, 4.6: the value of each field of the header in turn.
uint headerField(SliceHeaders headers, Slice slice, uint field) {
    if (field < 2) return field == 0 ? slice.cell % headers.columns : slice.cell / headers.columns;
    if (field < 4) return 0;
    field -= 4;
    if (field < headers.setIndexCount) return slice.sets >> 8 * field & 255;
    field -= headers.setIndexCount;
    return field == 0   ? headers.pictureStructure
           : field == 1 ? headers.aspectNumerator
                        : headers.aspectDenominator;
}

void writeHeader(SliceHeaders headers, Slice slice, uint index) {
    writer = openWriter(slice.bytes, slice.size);
    resumeRange(0, 0xFF00);
    // 4.4: keyframe.
    if (slice.cell == 0) codeBit(128, true);
    states = Context(uvec4(0x80808080), uvec4(0x80808080));
    [[dont_unroll]] for (uint field = 0; field < 7 + headers.setIndexCount; ++field) {
        flushDigits();
        codeSymbol(int(headerField(headers, slice, field)), false);
    }
    if (headers.golomb != 0) finishRange();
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
    for (uint plane = 0; plane < headers.planeCount; plane += interleaved) {
        const bool chroma = headers.planeCount > 2 && contextPlane(plane) == 1;
        measurePlanes(slice,
                      areaOf(slice, chroma ? headers.chromaShiftX : 0, chroma ? headers.chromaShiftY : 0),
                      plane);
    }
    resetStates(slice, contextPlane(headers.planeCount - 1) + 1, headers.golomb != 0);
    barrier();

    if (gl_LocalInvocationIndex == 0) {
        slice.sets = chooseSets(headers);
        Slices(args.slices).at[index].sets = slice.sets;
        writeHeader(headers, slice, index);
    }
}
