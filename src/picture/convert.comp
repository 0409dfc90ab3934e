#version 460
#extension GL_GOOGLE_include_directive : require

// Converts a frame to another pixel format. An invocation writes one word of one plane.

#include "kernels/prelude.glsl"
#include "picture/convert.h"
#include "picture/samples.glsl"

layout(local_size_x = convertGroupWidth, local_size_y = convertGroupHeight) in;

layout(constant_id = 0) const uint sourceBytes = 1;
layout(constant_id = 1) const uint targetBytes = 1;
layout(constant_id = 2) const bool resamples = false;

ARGUMENTS(ConvertArguments);
ARRAY_VIEW(Recipes, PlaneRecipe, 4);

#define recipe Recipes(args.recipes).at[gl_WorkGroupID.z]

const uint samplesPerWord = 4 / targetBytes;

// Scaling by a power of two and truncating are exact, so every device agrees. NaN becomes 0.
int floatToFixed(uint bits) {
    if ((bits & 0x7fffffffu) > 0x7f800000u) return 0;
    return int(clamp(uintBitsToFloat(bits), -127.0, 127.0) * float(1 << floatFraction));
}

// Rounds in integers, since devices may round a conversion to float either way.
uint fixedToFloat(int64_t value, int fraction) {
    uint64_t magnitude = abs(value);
    uint high = uint(magnitude >> 32);
    int topBit = high != 0 ? 32 + findMSB(high) : findMSB(uint(magnitude));
    int dropped = max(topBit - 23, 0);
    uint mantissa = uint((magnitude + (1ul << dropped >> 1)) >> dropped);
    return floatBitsToUint(ldexp(float(mantissa), dropped - fraction)) | (value < 0 ? 0x80000000u : 0u);
}

uint loadSource(uint plane, uint x, uint y) {
    return loadSample(rowAddress(args.source.planes[plane], args.source.strides[plane], y), x, sourceBytes);
}

int loadFixed(uint plane, uint x, uint y) {
    uint bits = loadSource(plane, x, y);
    return sourceBytes == 4 ? floatToFixed(bits) : int(bits << integerFraction);
}

struct Tap {
    int index;
    int weight;
};

// One of the source samples around a target sample. Beyond the edge, the field's last one is repeated.
Tap findTap(Axis axis, int target, int number) {
    int field = target & axis.fieldShift;
    int spacingShift = axis.sourceShift + axis.fieldShift;
    int centre = (target << axis.targetShift) + axis.offset - (field << axis.sourceShift);
    int inField = ((centre - axis.radius) >> spacingShift) + 1 + number;
    int weight = axis.radius - abs((inField << spacingShift) - centre);
    inField = max(min(inField, (axis.sourceCount - 1 - field) >> axis.fieldShift), 0);
    return Tap(min((inField << axis.fieldShift) + field, axis.sourceCount - 1), weight);
}

int resample(Term term, uint x, uint y) {
    int64_t sum = 0;
    for (int j = 0; j < term.down.taps; ++j) {
        Tap row = findTap(term.down, int(y), j);
        for (int i = 0; i < term.across.taps; ++i) {
            Tap column = findTap(term.across, int(x), i);
            sum += int64_t(loadFixed(term.plane, column.index, row.index)) * (row.weight * column.weight);
        }
    }
    return int(sum >> (term.down.weightBits + term.across.weightBits));
}

uint finishSample(int64_t sum) {
    int fraction = recipe.fraction;
    if (targetBytes == 4) return fixedToFloat(sum + (int64_t(recipe.zero) << fraction), fraction);
    return clamp(int((sum >> (fraction - 1)) + 1 >> 1) + recipe.zero, 0, recipe.peak);
}

uint convertWord(uint firstX, uint y) {
    if (sourceBytes == 4 && targetBytes == 4 && recipe.copiesBits != 0) {
        return loadSource(recipe.terms[0].plane, firstX, y);
    }
    int64_t sums[4] = {0, 0, 0, 0};
    uint lastX = recipe.width - 1;
    for (uint t = 0; t < recipe.termCount; ++t) {
        Term term = recipe.terms[t];
        [[unroll]] for (uint i = 0; i < samplesPerWord; ++i) {
            uint x = min(firstX + i, lastX);
            int value = resamples ? resample(term, x, y) : loadFixed(term.plane, x, y);
            sums[i] += int64_t(value - term.zero) * term.gain;
        }
    }
    uint word = 0;
    [[unroll]] for (uint i = 0; i < samplesPerWord; ++i) word |= finishSample(sums[i])
                                                                 << (8 * targetBytes * i);
    return word;
}

void main() {
    uint word = gl_GlobalInvocationID.x;
    uint y = gl_GlobalInvocationID.y;
    uint plane = gl_WorkGroupID.z;
    if (word * samplesPerWord >= recipe.width || y >= recipe.height) return;
    Address row = rowAddress(args.target.planes[plane], args.target.strides[plane], y);
    Words(row).at[word] = convertWord(word * samplesPerWord, y);
}
