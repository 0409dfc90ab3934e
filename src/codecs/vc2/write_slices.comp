#version 460
#extension GL_GOOGLE_include_directive : require

// 13.5 and A.4: a lane writes one component of a High Quality slice, or the whole of a Low Delay one.
// Parts start at any bit and share words, so the packet starts as ones and each lane clears its own zeros.
// That also pads every part with the codes of zeros.

#include "kernels/prelude.glsl"

layout(constant_id = 0) const bool lowDelay = false;
const uint layersInJob = lowDelay ? 1 : 3;

#include "codecs/vc2/targets.glsl"

#include "codecs/vc2/parts.glsl"

layout(local_size_x = sliceLanes) in;

Words words;    // At or before the start of the slice.
uint position;  // This and the next two count bits from there.
uint limit;
uint codedEnd;  // Of the last code that is not a zero.
uint held;      // Its low bits are those of the word that is not yet full.
uint sliceIndex;
uint reciprocal;

void seek(uint bit) {
    position = codedEnd = bit;
    held = ~0u;
}

// Appends up to 32 bits.
void put(uint count, uint value) {
    const uint64_t bits = uint64_t(held) << count | value;
    const bool full = position % 32 + count >= 32;
    held = uint(bits);
    position += count;
    if (full) atomicAnd(words.at[position / 32 - 1], swapBytes(uint(bits >> position % 32)));
}

void finish() {
    if (position % 32 != 0) atomicAnd(words.at[position / 32], swapBytes(~(~held << 32 - position % 32)));
}

// Puts a zero before each of 16 bits.
uint interleave(uint bits) {
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

// From the first code that does not fit, nothing more is written.
void putCoefficient(int coefficient) {
    const uint magnitude = quantize(coefficient, reciprocal);
    const uint count = findMSB(magnitude + 1);
    const uint data = magnitude + 1 - (1 << count);
    uint size = 2 * count + 1 + min(magnitude, 1);
    const bool fits = position + size <= limit;
    limit = fits ? limit : 0;
    if (count > 15 && fits) {
        put(size - 32, interleave(data >> 15));
        size = 32;
    }
    const uint code = magnitude == 0 ? 1 : interleave(data & 0x7FFF) << 2 | 2 | uint(coefficient < 0);
    put(fits ? size : 0, fits ? code : 0);
    if (lowDelay && fits && magnitude != 0) codedEnd = position;
}

void enterSubband(uint number, uint matrixEntry) {
    reciprocal = reciprocalOf(sliceIndex, matrixEntry);
}

bool visitFour(CoefficientQuads quad) {
    if (position >= limit) return true;
    const ivec4 values = quad.at[0];
    [[unroll]] for (uint i = 0; i < 4; ++i) putCoefficient(values[i]);
    return true;
}

void visitOne(Coefficients coefficient) {
    putCoefficient(coefficient.at[0]);
}

// Returns the bit at which the slice starts.
uint openSlice(uint slice, uint offset) {
    const Address start = TARGET.packet + offset + slice / GEOMETRY.slicesAcross * TARGET.rowGap;
    words = Words(start & ~3ul);
    return 8 * (uint(start) % 4);
}

// 13.5.4
void writeHighQuality(uint slice, Allotment allotment) {
    const uvec4 header = unpack8(allotment.header);
    const uint unit = 8 * TARGET.sizing.scaler;
    uint start = openSlice(slice, allotment.extent + slicePrefixBytes);
    for (uint part = 0; part < ownLayer(); ++part) start += (part == 0 ? 16 : 8) + unit * header[1 + part];
    seek(start);
    put(ownLayer() == 0 ? 8 : 0, ownLayer() == 0 ? sliceIndex : 0);
    put(8, header[1 + ownLayer()]);
    limit = position + unit * header[1 + ownLayer()];
    walkRows(slice, ownLayer(), allRows);
    finish();
}

// 13.5.3.1. The DC coefficients have changed a little since the slice was fitted, so it may lose its last
// codes. Luma leaves chroma room for its DC coefficients, on which later slices depend.
void writeLowDelay(uint slice, Allotment allotment) {
    const SliceSizing sizing = TARGET.sizing;
    const LowDelayBits sizes = lowDelayBitsOf(sizing, slice);
    const uint start = openSlice(
        slice, uint(bytesBefore(sizing, args.firstSlice + slice) - bytesBefore(sizing, args.firstSlice)));
    const uint lumaStart = start + 7 + sizes.lengthField;
    uint lumaBits = 0;
    [[dont_unroll]] for (uint part = 0; part < 2; ++part) {
        seek(lumaStart + lumaBits);
        limit = lumaStart + sizes.codes - (part == 0 ? min(allotment.extent, sizes.codes / 2) : 0);
        walkRows(slice, part, allRows);
        finish();
        if (part == 0) lumaBits = codedEnd - lumaStart;
    }
    seek(start);
    put(7, sliceIndex);
    put(sizes.lengthField, lumaBits);
    finish();
}

void main() {
    if (ownSlice() >= args.sliceCount) return;
    const Allotment allotment = Allotments(TARGET.allotments).at[ownSlice()];
    sliceIndex = allotment.header % 256;
    if (lowDelay) {
        writeLowDelay(ownSlice(), allotment);
    } else {
        writeHighQuality(ownSlice(), allotment);
    }
}
