#version 460
#extension GL_GOOGLE_include_directive : require

// An invocation reads one stream of one tile, and writes all of its coefficients, dequantised, into strips.

#include "kernels/prelude.glsl"

#include "codecs/prores_raw/strips.glsl"

const uint laneCount = tilesPerGroup * placeCount;
layout(local_size_x = laneCount) in;

uint ownLane() {
    return gl_LocalInvocationIndex;
}

#include "kernels/bit_reader.glsl"
#include "kernels/rice_golomb.glsl"
#include "kernels/unaligned.glsl"

#include "codecs/prores_raw/stream.glsl"

ARRAY_VIEW(Tiles, Tile, 4);

const uint leastTileHeader = 8;

// Where each stream's colour lies from red: green in its column, green in its row, blue, and red itself.
const uvec4 placesFromRed = uvec4(2, 1, 3, 0);

shared uint weights[64];

struct Stream {
    uint start;  // In the tile.
    uint size;
    uint scale;  // 0 if the tile's header is unsound.
};

// A tile's header has its own size, the scale of its quantisers, and the sizes of all streams but the last.
Stream findStream(Address tile, uint tileSize, uint number) {
    if (tileSize < leastTileHeader) return Stream(0, 0, 0);
    const uint first = swapBytes(loadUnaligned(tile, 0));
    const uint second = swapBytes(loadUnaligned(tile, 4));
    uvec4 starts = uvec4(first >> 27);
    starts.yzw += first & 0xFFFF;
    starts.zw += second >> 16;
    starts.w += second & 0xFFFF;
    if (starts.x < leastTileHeader || starts.w > tileSize) return Stream(0, 0, 0);
    const uvec4 sizes = uvec4(starts.yzw, tileSize) - starts;
    return Stream(starts[number], sizes[number], first >> 16 & 0xFF);
}

int saturate(int value) {
    return clamp(value, -32768, 32767);
}

// The coefficient of the next block. The product fits, since a quantiser is below 2^16.
uint readCoefficient(uint scanIndex, uint block, int quantizer) {
    return uint(saturate(saturate(scanIndex == 0 ? readDc(block) : readAc()) * quantizer)) & 0xFFFF;
}

void readIntoStrips(Address first, uint blocks, uint scale) {
    for (uint scanIndex = 0; scanIndex < 64; ++scanIndex) {
        const int quantizer = int(weights[scanIndex] * scale);
        const Address line = first + scanIndex * scanBytes;
        uvec4 lastEight = uvec4(0);
        [[dont_unroll]] for (uint block = 0; block < blocks; ++block) {
            if (block % squaresPerStrip == 0) reserveBits(reader, squaresPerStrip * mostCoefficientBits);
            const uint coefficient = readCoefficient(scanIndex, block, quantizer);
            lastEight = lastEight >> 16 | uvec4(lastEight.yzw, coefficient) << 16;
            if (blocks < squaresPerStrip) {
                Halves(line).at[block] = uint16_t(coefficient);
            } else if (block % squaresPerStrip == squaresPerStrip - 1) {
                Quads(line + block / squaresPerStrip * stripBytes).at[0] = lastEight;
            }
        }
    }
}

void main() {
    fillCodebooks();
    weights[gl_LocalInvocationIndex] = JOB.weights[gl_LocalInvocationIndex];
    barrier();

    const uint index = linearGroup() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (index / placeCount >= JOB.tileCount) return;
    const Tile tile = Tiles(JOB.tiles).at[index / placeCount];
    const uint number = index % placeCount;
    const Stream stream = findStream(JOB.packet + tile.offset, tile.size, number);

    reader = openBits(JOB.packet + tile.offset + stream.start, stream.size, 0, 0);
    readIntoStrips(blockAddress(tile.column, tile.row, JOB.redPlace ^ placesFromRed[number]), tile.squares,
                   stream.scale);
    const uint fault = stream.scale == 0 ? badTileHeader : endsSoundly(stream.size) ? noFault : badCodes;
    Bytes(JOB.faults).at[index] = uint8_t(fault);
}
