// The orthonormal 8x8 DCT and its inverse, in integers, on a block that one invocation holds in registers.
// A block is in rows, with the lowest frequency first.

// Results have this many more bits of fraction than the input. Sums may wrap on the way, but a result is
// right as long as it fits an int: up to 2^13 from the inverse, and from samples of 12 bits forwards.
const int inverseDctGain = 18;
const int forwardDctGain = 16;

// Half the cosines of n * pi / 16.
const int cosineBits = 15;
const int cos1 = 16069, cos2 = 15137, cos3 = 13623, cos4 = 11585, cos5 = 9102, cos6 = 6270, cos7 = 3196;

// Rounds what the first pass gave, so that the second ends with `gain`.
int betweenPasses(int value, int gain) {
    const int dropped = 2 * cosineBits - gain;
    return (value + (1 << dropped - 1)) >> dropped;
}

// The odd frequencies from the differences of mirrored samples, and equally the reverse.
ivec4 rotateOdd(ivec4 v) {
    return ivec4(
        cos1 * v.x + cos3 * v.y + cos5 * v.z + cos7 * v.w, cos3 * v.x - cos7 * v.y - cos1 * v.z - cos5 * v.w,
        cos5 * v.x - cos1 * v.y + cos7 * v.z + cos3 * v.w, cos7 * v.x - cos5 * v.y + cos3 * v.z - cos1 * v.w);
}

ivec2 rotateEven(int first, int second) {
    return ivec2(cos2 * first + cos6 * second, cos6 * first - cos2 * second);
}

// The even half of each transform is the transform of half the size, at the same scale.
ivec2 inverse2(int f0, int f1) {
    return cos4 * ivec2(f0 + f1, f0 - f1);
}

ivec4 inverse4(int f0, int f1, int f2, int f3) {
    const ivec2 even = inverse2(f0, f2);
    const ivec2 odd = rotateEven(f1, f3);
    return ivec4(even + odd, (even - odd).yx);
}

// `size` samples from as many of the lowest frequencies.
void inverseLine(inout int line[8], uint size) {
    ivec4 first = ivec4(cos4 * line[0]);
    ivec4 last = ivec4(0);
    if (size == 2) first.xy = inverse2(line[0], line[1]);
    if (size == 4) first = inverse4(line[0], line[1], line[2], line[3]);
    if (size == 8) {
        const ivec4 even = inverse4(line[0], line[2], line[4], line[6]);
        const ivec4 odd = rotateOdd(ivec4(line[1], line[3], line[5], line[7]));
        first = even + odd;
        last = even - odd;
    }
    line = int[](first.x, first.y, first.z, first.w, last.w, last.z, last.y, last.x);
}

void forwardLine(inout int line[8]) {
    const ivec4 first = ivec4(line[0], line[1], line[2], line[3]);
    const ivec4 last = ivec4(line[7], line[6], line[5], line[4]);
    const ivec4 sums = first + last;
    const ivec2 outer = inverse2(sums.x + sums.w, sums.y + sums.z);
    const ivec2 inner = rotateEven(sums.x - sums.w, sums.y - sums.z);
    const ivec4 odd = rotateOdd(first - last);
    line = int[](outer.x, odd.x, inner.x, odd.y, outer.y, odd.z, inner.y, odd.w);
}

// Transforms `size` lines, whose starts are `across` apart and whose elements are `along` apart.
void transformLines(inout int block[64], uint size, uint across, uint along, bool forward) {
    [[unroll]] for (uint number = 0; number < size; ++number) {
        int line[8];
        [[unroll]] for (uint i = 0; i < 8; ++i) line[i] = i < size ? block[number * across + i * along] : 0;
        if (forward) {
            forwardLine(line);
        } else {
            inverseLine(line, size);
        }
        const int gain = forward ? forwardDctGain : inverseDctGain;
        [[unroll]] for (uint i = 0; i < size; ++i) {
            block[number * across + i * along] = along == 1 ? betweenPasses(line[i], gain) : line[i];
        }
    }
}

// A `size` of 4, 2 or 1 reads and writes only that corner of the block, and gives a smaller picture of it.
// It should be a constant.
void inverseDct(inout int block[64], uint size) {
    transformLines(block, size, 8, 1, false);
    transformLines(block, size, 1, 8, false);
}

void forwardDct(inout int block[64]) {
    transformLines(block, 8, 8, 1, true);
    transformLines(block, 8, 1, 8, true);
}
