#version 460
#extension GL_GOOGLE_include_directive : require

// Decodes one step of Golomb-Rice slices, an invocation to each.

#include "kernels/prelude.glsl"

#include "codecs/ffv1/slices.glsl"

#include "codecs/ffv1/coder_lanes.glsl"

#include "kernels/bit_reader.glsl"

#include "codecs/ffv1/golomb.glsl"
#include "codecs/ffv1/sample_model.glsl"

BitReader reader;
uint runIndex;
uint runLeft;  // Zeros that are still to come.
bool inRun;
bool runEnds;  // Whether a difference other than zero follows those zeros.

// RFC 9043, 3.8.2.1
int readSigned(uint k) {
    const uint prefix = min(31 - findMSB(peekBits(reader)), escapePrefix);
    const bool escape = prefix == escapePrefix;
    reader.used += escape ? prefix : prefix + 1;
    const uint code = readBits(reader, escape ? sampleBits : k) + (escape ? escapePrefix - 1 : prefix << k);
    return int(code >> 1) ^ -int(code & 1);
}

// 3.8.2.4
int readScalar(Pairs contexts, uint context) {
    GolombState state = unpackState(contexts.at[context]);
    const int value = mirrorByDrift(state, readSigned(suffixBits(state)));
    const int difference = wrapDifference(value + state.bias, sampleBits);
    updateState(state, value);
    contexts.at[context] = packState(state);
    return difference;
}

// 3.8.2.2.1
void readRun(uint samplesLeft) {
    runEnds = readBits(reader, 1) == 0;
    if (runEnds) {
        runLeft = readBits(reader, runBits(runIndex));
        runIndex -= min(runIndex, 1);
    } else {
        runLeft = 1u << runBits(runIndex);
        if (runLeft <= samplesLeft) ++runIndex;
    }
}

void startLine(uint bits) {
    sampleBits = bits;
    runLeft = 0;
    inRun = false;
    runEnds = false;
}

// 3.8.2.2, 3.8.2.4.1
int decodeDifference(Address planeStates, uint context, uint x, uint width) {
    reserveBits(reader, 96);
    inRun = inRun || context == 0;
    if (inRun && runLeft == 0 && !runEnds) readRun(width - x);
    int difference = 0;
    if (runLeft > 0) {
        --runLeft;
    } else {
        difference = readScalar(Pairs(planeStates), context);
        if (inRun && difference >= 0) ++difference;
        inRun = false;
        runEnds = false;
    }
    return difference;
}

const uint contextBytes = golombContextBytes;

#include "codecs/ffv1/decode_lines.glsl"

void main() {
    loadQuantization();
    barrier();

    uint index;
    if (!coderSlice(index)) return;
    Slices slices = Slices(args.slices);
    const Slice slice = slices.at[index];
    if ((slice.flags & rawSamples) != 0) return;
    reader = openBits(slice.bytes, slice.size, slice.coder.position, slice.coder.bitCount);
    runIndex = args.firstRow == 0 ? 0 : slice.coder.runIndex;

    decodeLines(index, slice);

    slices.at[index].coder.runIndex = runIndex;
    slices.at[index].coder.position = readPosition(reader).x;
    slices.at[index].coder.bitCount = readPosition(reader).y;
}
