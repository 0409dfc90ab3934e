#version 460
#extension GL_GOOGLE_include_directive : require

// 13.5 and A.4: a lane reads one part of a slice, and writes its dequantised coefficients to their subbands.
// A whole code is taken at once, by finding its stop bit and closing up the bits between.

#include "kernels/prelude.glsl"

layout(constant_id = 0) const bool lowDelay = false;
const uint layersInJob = lowDelay ? 2 : 3;

#include "codecs/vc2/decode.h"
#include "codecs/vc2/jobs.glsl"
#include "codecs/vc2/parts.glsl"
#include "codecs/vc2/quantizers.glsl"

layout(local_size_x = sliceLanes) in;

const uint laneCount = sliceLanes;

uint ownLane() {
    return gl_LocalInvocationIndex;
}

#include "kernels/bit_reader.glsl"

ARRAY_VIEW(Sources, SliceSource, 8);

const uint stopBits = 0xAAAAAAAA;
const uint longestPart = 1 << 28;  // In bytes, so that its bits can be counted.

BitReader reader;
int bitsLeft = 0;
uint sliceIndex = 0;
bool onlyDc;
Quantizer quantizer;
uint fault = 0;

// A.4.2: past the end of a part there are ones, which are the codes of zeros.
uint peekPart() {
    return peekBits(reader) | uint(0xFFFFFFFFul >> clamp(bitsLeft, 0, 32));
}

void skipBits(uint count) {
    reader.used += count;
    bitsLeft -= int(count);
}

// The 16 bits that are not stop bits.
uint dataBitsOf(uint bits) {
    bits &= ~stopBits;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF;
    return (bits | bits >> 8) & 0xFFFF;
}

// A.4.3 and A.4.4: takes the code that ends within `bits`. `leading` holds its value so far, after a one.
int takeCoefficient(uint bits, uint leading) {
    const uint beforeStop = 31 - findMSB(bits & stopBits);
    const uint count = beforeStop / 2;
    const uint magnitude = (leading << count | dataBitsOf(bits) >> 16 - count) - 1;
    skipBits(beforeStop + 1 + min(magnitude, 1));
    const int value = int(dequantize(magnitude, quantizer));
    return int(bits << 1 << (beforeStop & 31)) < 0 ? -value : value;
}

void enterSubband(uint number, uint matrixEntry) {
    quantizer = quantizerOf(sliceIndex, matrixEntry);
    if (onlyDc && number > 0) bitsLeft = 0;
}

// Declines if a code is over 32 bits.
bool visitFour(CoefficientQuads quad) {
    reserveBits(reader, 4 * 34);
    const uint start = reader.used;
    bool allShort = true;
    ivec4 values;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        const uint bits = peekPart();
        allShort = allShort && (bits & stopBits) != 0;
        values[i] = takeCoefficient(bits, 1);
    }
    quad.at[0] = values;
    if (!allShort) skipBits(start - reader.used);
    return allShort;
}

void visitOne(Coefficients coefficient) {
    reserveBits(reader, 64);
    uint bits = peekPart();
    uint leading = 1;
    if ((bits & stopBits) == 0) {
        leading = 1 << 16 | dataBitsOf(bits);
        skipBits(32);
        bits = peekPart();
        if ((bits & stopBits) < 8) {
            fault = codeIsTooLong;
            bitsLeft = 0;
            bits = ~0u;
            leading = 1;
        }
    }
    coefficient.at[0] = takeCoefficient(bits, leading);
}

uint byteAt(SliceSource source, uint offset) {
    return offset < source.packetSize ? uint(Bytes(source.packet).at[offset]) : 0;
}

// 13.5.4. This and the next set the index and the part's size, and return its start in bytes and bits.
uvec2 findHighQualityPart(SliceSource source, uint start) {
    uint offset = start + source.sizing.prefixBytes;
    sliceIndex = byteAt(source, offset++);
    for (uint part = 0; part < ownLayer(); ++part)
        offset += 1 + byteAt(source, offset) * source.sizing.scaler;
    bitsLeft = int(8 * min(byteAt(source, offset) * source.sizing.scaler, longestPart - 1));
    return uvec2(offset + 1, 0);
}

// 13.5.3.1
uvec2 findLowDelayPart(SliceSource source, uint start) {
    const LowDelayBits sizes = lowDelayBitsOf(source.sizing, ownSlice());
    uint64_t header = 0;
    for (uint i = 0; i < 5; ++i) header = header << 8 | byteAt(source, start + i);
    sliceIndex = uint(header >> 33);
    const uint lumaBits = uint(header % (1ul << 33) >> 33 - sizes.lengthField);
    if (lumaBits > sizes.codes) {
        fault = lumaIsTooLong;
        return uvec2(0);
    }
    bitsLeft = int(ownLayer() == 0 ? lumaBits : sizes.codes - lumaBits);
    const uint skipped = 7 + sizes.lengthField + ownLayer() * lumaBits;
    return uvec2(start + skipped / 8, skipped % 8);
}

void main() {
    const uint slice = ownSlice();
    if (slice >= args.sliceCount) return;
    const SliceSource source = Sources(JOB.details).at[0];
    const uint start = Words(source.starts).at[slice];
    onlyDc = start >= standIn;
    uvec2 place = uvec2(0);
    if (start != noStandIn)
        place = lowDelay ? findLowDelayPart(source, start) : findHighQualityPart(source, start % standIn);

    const int size = bitsLeft;
    const uint part = slice * layersInJob + ownLayer();
    const uint done = rowsOf(0).x > 0 ? Words(source.progress).at[part] : 0;
    place.y += done;
    bitsLeft -= int(done);
    reader = openBits(source.packet, source.packetSize, place.x + place.y / 8, place.y % 8);
    walkRows(slice, ownLayer(), rowsOf(0));
    if (source.progress != 0) Words(source.progress).at[part] = size - max(bitsLeft, 0);
    if (fault != 0) Bytes(source.faults).at[slice] = uint8_t(fault);
}
