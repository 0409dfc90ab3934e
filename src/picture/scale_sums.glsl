// Weighted sums of samples, whose weights add up to 2^scaleWeightBits. The includer declares `depth` and
// `isHalf`. Between the two passes a sample is a *value*: an integer on the scale of 16 bits, which may
// overshoot, or the bits of a finite 32-bit float.

#include "picture/half.glsl"

const bool isFloat = depth == 32 || isHalf;
const int spareBits = isFloat ? 0 : 16 - int(depth);

const uint signBit = 0x80000000u;
const uint infinity = 0x7F800000u;
const uint largestFloat = isHalf ? 0x477FE000u : infinity - 1;
const int mantissaBits = 23;

struct Sum {
    int integer;
    // Floats are added as integers that share the largest exponent so far, since devices round differently.
    int64_t mantissa;
    int exponent;
};

const Sum emptySum = Sum(0, 0l, 1);

// NaN counts as 0, and infinity as the largest number.
uint finiteFloat(uint bits) {
    const uint magnitude = bits & ~signBit;
    return magnitude > infinity ? 0 : bits & signBit | min(magnitude, largestFloat);
}

void addFloat(inout Sum sum, uint bits, int weight) {
    if (weight == 0) return;
    const uint magnitude = bits & ~signBit;
    const int exponent = max(int(magnitude >> mantissaBits), 1);
    const int mantissa = int(magnitude) - ((exponent - 1) << mantissaBits);
    const int64_t term = int64_t(mantissa) * (bits == magnitude ? weight : -weight);
    const int largest = max(sum.exponent, exponent);
    sum.mantissa = (sum.mantissa >> min(largest - sum.exponent, 63)) + (term >> min(largest - exponent, 63));
    sum.exponent = largest;
}

uint roundedFloat(Sum sum) {
    if (sum.mantissa == 0) return 0;
    const uint64_t magnitude = abs(sum.mantissa);
    const uint high = uint(magnitude >> 32);
    const int topBit = high != 0 ? 32 + findMSB(high) : findMSB(uint(magnitude));
    const int exponent = max(sum.exponent + topBit - mantissaBits - scaleWeightBits, 1);
    const int dropped = exponent - sum.exponent + scaleWeightBits;
    const uint mantissa = uint(dropped > 0 ? ((magnitude >> (dropped - 1)) + 1) >> 1 : magnitude << -dropped);
    const uint bits = (uint(exponent - 1) << mantissaBits) + mantissa;
    return min(bits, largestFloat) | (sum.mantissa < 0 ? signBit : 0);
}

int roundedInteger(Sum sum, int droppedBits) {
    return (sum.integer + (1 << (droppedBits - 1))) >> droppedBits;
}

void addValue(inout Sum sum, uint value, int weight) {
    if (isFloat) {
        addFloat(sum, value, weight);
    } else {
        sum.integer += int(value) * weight;
    }
}

void addSample(inout Sum sum, uint bits, int weight) {
    addValue(sum, isFloat ? finiteFloat(isHalf ? widenHalf(bits) : bits) : bits, weight);
}

// Of a sum of samples.
uint valueOf(Sum sum) {
    return isFloat ? roundedFloat(sum) : uint(roundedInteger(sum, scaleWeightBits - spareBits));
}

// Of a sum of values.
uint sampleOf(Sum sum) {
    if (isFloat) return isHalf ? narrowToHalf(roundedFloat(sum)) : roundedFloat(sum);
    return clamp(roundedInteger(sum, scaleWeightBits + spareBits), 0, 0xFFFF >> spareBits);
}
