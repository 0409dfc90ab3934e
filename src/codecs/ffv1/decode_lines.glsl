// Decodes one step of a slice into `lines` (RFC 9043, 4.7 and 4.8), with either coder.
//
// The includer defines:
//   void startLine(uint bits)
//   int decodeDifference(Address planeStates, uint context, uint x, uint width)
//   contextBytes

layout(constant_id = 3) const uint setCount = 1;
layout(constant_id = 4) const uint inputCount = 3;
const bool largeContext = inputCount > 3;

shared int16_t quantization[inputCount * setCount * 256];

// Every invocation of the workgroup must call it, and pass a barrier before it decodes.
void loadQuantization() {
    for (uint pair = gl_LocalInvocationIndex; pair < inputCount * setCount * 128;
         pair += gl_WorkGroupSize.x) {
        const uint values = Words(args.quantization).at[pair];
        quantization[2 * pair] = int16_t(values);
        quantization[2 * pair + 1] = int16_t(values >> 16);
    }
}

// 3.4
int quantize(uint which, uint set, int difference) {
    return quantization[which * setCount * 256 + bitfieldInsert(set << 8, difference, 0, 8)];
}

#include "codecs/ffv1/context.glsl"

// A row of `lines` above the one being decoded. 3.1: those above the slice are zero, and the last
// sample repeats to the right.
struct UpperRow {
    Lines samples;
    bool exists;
    int zero;
};

UpperRow upperRow(Lines lines, uint row, uint above, uint planeOfStep, int zero) {
    return UpperRow(ringSamples(lines, row - above, planeOfStep), row >= above, zero);
}

int sampleOf(UpperRow row, uint x, uint width) {
    int value = row.zero;
    if (row.exists) value = row.samples.at[lineIndex(min(x, width - 1))];
    return value;
}

void decodeLine(Slice slice, Lines lines, uint row, uint planeOfStep, uint width) {
    const uint plane = args.firstPlane + planeOfStep;
    const uint set = setOf(slice, plane);
    const Address planeStates = slice.states + contextPlane(plane) * slice.contexts * contextBytes;
    const uint bits = bitsOf(slice, plane);
    const int zero = signOffset(slice, plane);
    Lines current = ringSamples(lines, row, planeOfStep);
    if (bits == 0) {
        for (uint x = 0; x < width; ++x) current.at[lineIndex(x)] = 0;
        return;
    }
    UpperRow top = upperRow(lines, row, 1, planeOfStep, zero);
    UpperRow topTop = upperRow(lines, row, 2, planeOfStep, zero);

    // 3.1: the column to the left is the first one, moved down a row.
    const int first = sampleOf(top, 0, width);
    const int firstAbove = sampleOf(topTop, 0, width);
    Neighbours near = Neighbours(first, zero, firstAbove, first, sampleOf(top, 1, width), firstAbove);

    const int mask = (1 << bits) - 1;
    startLine(bits);
    for (uint x = 0; x < width; ++x) {
        // Fetched a sample early, so that decoding hides the wait.
        const int nextTopRight = sampleOf(top, x + 2, width);
        const int nextTopTop = largeContext ? sampleOf(topTop, x + 1, width) : 0;

        const int context = contextOf(near, set);
        const int prediction = predict(near.left, near.top, near.topLeft);
        const int difference = decodeDifference(planeStates, abs(context), x, width);
        const int value = (prediction + (context < 0 ? -difference : difference)) & mask;
        current.at[lineIndex(x)] = value;
        near = Neighbours(value, near.left, near.top, near.topRight, nextTopRight, nextTopTop);
    }
}

void decodeLines(uint index, Slice slice) {
    const Area area = stepArea(slice);
    for (uint row = args.firstRow; row < endRow(area); ++row) {
        for (uint plane = 0; plane < args.planeCount; ++plane) {
            decodeLine(slice, linesOf(index), row, plane, area.width);
        }
    }
}
