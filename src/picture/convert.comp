#version 460
#extension GL_GOOGLE_include_directive : require

// Makes one plane of a frame in another pixel format. An invocation writes one word.

#include "kernels/prelude.glsl"
#include "picture/convert.h"
#include "picture/fixed_point.glsl"
#include "picture/half.glsl"
#include "picture/samples.glsl"

layout(local_size_x = convertGroupWidth, local_size_y = convertGroupHeight) in;

layout(constant_id = 0) const uint sourceBytes = 1;
layout(constant_id = 1) const uint targetBytes = 1;
layout(constant_id = 2) const uint sourceCount = 1;
layout(constant_id = 3) const uint firstResampled = 1;  // The sources before it are on the target's grid.
layout(constant_id = 4) const bool sourceHalf = false;
layout(constant_id = 5) const bool targetHalf = false;

// The coarsening across where it is 1 or -1 and there is none down, as for 4:2:2. It unrolls the filter.
layout(constant_id = 6) const int onlyAcross = 0;

ARGUMENTS(ConvertArguments);

const bool sourceFloat = sourceBytes == 4 || sourceHalf;
const bool targetFloat = targetBytes == 4 || targetHalf;
const uint samplesPerWord = 4 / targetBytes;

// Scaling by a power of two and truncating are exact, so every device agrees. NaN becomes 0.
int floatToFixed(uint bits) {
    if ((bits & 0x7fffffffu) > 0x7f800000u) return 0;
    return int(clamp(uintBitsToFloat(bits), -127.0, 127.0) * float(1 << floatFraction));
}

uint loadSource(uint source, uint x, uint y) {
    uint bits = loadSample(rowAddress(args.sources[source], args.sourceStrides[source], y), x, sourceBytes);
    return sourceHalf ? widenHalf(bits) : bits;
}

int loadFixed(uint source, uint x, uint y) {
    uint bits = loadSource(source, x, y);
    return sourceFloat ? floatToFixed(bits) : int(bits << integerFraction);
}

// A triangle filter that reaches to the next sample of the coarser grid. Distances are in halves of the
// finer grid's spacing, and all but `offset` are powers of two.
struct Filter {
    int sourceShift;
    int targetShift;
    int tapShift;
    int radius;
    int offset;  // From the first source sample to the first target sample.
    int taps;
    int weightBits;  // The weights add up to 2^weightBits.
};

Filter filterFor(Axis axis) {
    int sourceShift = 1 + max(-axis.coarsening, 0);
    int targetShift = 1 + max(axis.coarsening, 0);
    int tapShift = sourceShift + axis.fieldShift;
    int radiusShift = max(sourceShift, targetShift) + axis.fieldShift;
    int offset = axis.siting * ((1 << targetShift) - (1 << sourceShift)) >> 1;
    int taps = axis.coarsening == 0 ? 1 : 2 << (radiusShift - tapShift);
    return Filter(sourceShift, targetShift, tapShift, 1 << radiusShift, offset, taps,
                  2 * radiusShift - tapShift);
}

struct Tap {
    int index;
    int weight;
};

// One of the source samples around a target sample. Beyond the edge, the field's last one is repeated.
Tap findTap(Axis axis, uint target, int number) {
    Filter shape = filterFor(axis);
    int field = int(target) & axis.fieldShift;
    int centre = (int(target) << shape.targetShift) + shape.offset - (field << shape.sourceShift);
    int inField = ((centre - shape.radius) >> shape.tapShift) + 1 + number;
    int weight = shape.radius - abs((inField << shape.tapShift) - centre);
    inField = max(min(inField, (axis.sourceCount - 1 - field) >> axis.fieldShift), 0);
    return Tap(min((inField << axis.fieldShift) + field, axis.sourceCount - 1), weight);
}

// The value of each source at a target sample.
ivec3 sampleSources(uint x, uint y) {
    ivec3 values = ivec3(0);
    [[unroll]] for (uint i = 0; i < firstResampled; ++i) values[i] = loadFixed(i, x, y);
    if (firstResampled == sourceCount) return values;

    const Axis columns =
        onlyAcross != 0 ? Axis(args.across.sourceCount, onlyAcross, args.across.siting, 0) : args.across;
    const Axis rows = onlyAcross != 0 ? Axis(args.down.sourceCount, 0, 0, 0) : args.down;
    i64vec3 floatSums = i64vec3(0);
    ivec3 integerSums = ivec3(0);
    for (int rowNumber = 0; rowNumber < filterFor(rows).taps; ++rowNumber) {
        Tap row = findTap(rows, y, rowNumber);
        for (int columnNumber = 0; columnNumber < filterFor(columns).taps; ++columnNumber) {
            Tap column = findTap(columns, x, columnNumber);
            const int weight = row.weight * column.weight;
            [[unroll]] for (uint i = firstResampled; i < sourceCount; ++i) {
                if (sourceFloat) {
                    floatSums[i] += int64_t(loadFixed(i, column.index, row.index)) * weight;
                } else {
                    integerSums[i] += int(loadSource(i, column.index, row.index)) * weight;
                }
            }
        }
    }
    const int weightBits = filterFor(columns).weightBits + filterFor(rows).weightBits;
    return values +
           (sourceFloat ? ivec3(floatSums >> weightBits) : integerSums << integerFraction - weightBits);
}

uint convertSample(uint x, uint y) {
    // A float that comes from one float alone is that float, however large or small.
    if (sourceFloat && targetFloat && sourceCount == 1 && firstResampled == 1) return loadSource(0, x, y);

    ivec3 values = sampleSources(x, y);
    int64_t sum = 0;
    [[unroll]] for (uint i = 0; i < sourceCount; ++i) sum +=
        int64_t(values[i] - args.sourceZeros[i]) * args.gains[i];
    if (targetFloat) return fixedToFloat(sum + (int64_t(args.zero) << args.fraction), args.fraction);
    int halves = int(sum >> (args.fraction - 1));
    return clamp(args.zero + ((halves + 1) >> 1), 0, args.peak);
}

void main() {
    uint firstX = gl_GlobalInvocationID.x * samplesPerWord;
    uint y = gl_GlobalInvocationID.y;
    if (firstX >= args.width || y >= args.height) return;
    uint word = 0;
    [[unroll]] for (uint i = 0; i < samplesPerWord; ++i) {
        uint bits = convertSample(min(firstX + i, args.width - 1), y);
        word |= (targetHalf ? narrowToHalf(bits) : bits) << (8 * targetBytes * i);
    }
    Words(rowAddress(args.target, args.stride, y)).at[gl_GlobalInvocationID.x] = word;
}
