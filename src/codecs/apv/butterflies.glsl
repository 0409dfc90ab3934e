// 6.3.2: the 8x8 transform and its reverse, on a block that one invocation holds in registers.
// A block is in rows, with the lowest frequency first. Needs `args`.

// The magnitudes in the rows of a matrix: 0 and 4; 2 and 6; and the odd ones.
struct Basis {
    int constant;
    ivec2 even;
    ivec4 odd;
};

const Basis inverseBasis = Basis(64, ivec2(84, 35), ivec4(89, 75, 50, 18));

// That matrix is not quite orthogonal, so this is its true inverse, times 2^21, and not its transpose.
const Basis forwardBasis = Basis(4096, ivec2(5318, 2216), ivec4(5703, 4811, 3192, 1141));

// Each of these three is its own transpose.
ivec2 rotateConstant(ivec2 v, Basis basis) {
    return basis.constant * ivec2(v.x + v.y, v.x - v.y);
}

ivec2 rotateEven(ivec2 v, Basis basis) {
    const ivec2 c = basis.even;
    return ivec2(c.x * v.x + c.y * v.y, c.y * v.x - c.x * v.y);
}

ivec4 rotateOdd(ivec4 v, Basis basis) {
    const ivec4 c = basis.odd;
    return ivec4(c.x * v.x + c.y * v.y + c.z * v.z + c.w * v.w, c.y * v.x - c.w * v.y - c.x * v.z - c.z * v.w,
                 c.z * v.x - c.x * v.y + c.w * v.z + c.y * v.w,
                 c.w * v.x - c.z * v.y + c.y * v.z - c.x * v.w);
}

void inverseLine(inout int line[8]) {
    const ivec2 outer = rotateConstant(ivec2(line[0], line[4]), inverseBasis);
    const ivec2 inner = rotateEven(ivec2(line[2], line[6]), inverseBasis);
    const ivec4 even = ivec4(outer + inner, (outer - inner).yx);
    const ivec4 odd = rotateOdd(ivec4(line[1], line[3], line[5], line[7]), inverseBasis);
    const ivec4 first = even + odd;
    const ivec4 last = even - odd;
    line = int[](first.x, first.y, first.z, first.w, last.w, last.z, last.y, last.x);
}

void forwardLine(inout int line[8]) {
    const ivec4 first = ivec4(line[0], line[1], line[2], line[3]);
    const ivec4 last = ivec4(line[7], line[6], line[5], line[4]);
    const ivec4 sums = first + last;
    const ivec2 outer = rotateConstant(sums.xy + sums.wz, forwardBasis);
    const ivec2 inner = rotateEven(sums.xy - sums.wz, forwardBasis);
    const ivec4 odd = rotateOdd(first - last, forwardBasis);
    line = int[](outer.x, odd.x, inner.x, odd.y, outer.y, odd.z, inner.y, odd.w);
}

// Transforms the lines whose starts are `across` apart and whose elements are `along` apart, and rounds off
// `dropped` bits.
void transformLines(inout int block[64], uint across, uint along, bool forward, uint dropped) {
    [[unroll]] for (uint number = 0; number < 8; ++number) {
        int line[8];
        [[unroll]] for (uint i = 0; i < 8; ++i) line[i] = block[number * across + i * along];
        if (forward) {
            forwardLine(line);
        } else {
            inverseLine(line);
        }
        [[unroll]] for (uint i = 0; i < 8; ++i) {
            block[number * across + i * along] = line[i] + (1 << dropped - 1) >> dropped;
        }
    }
}

// From scaled coefficients to samples around 0.
void inverseTransform(inout int block[64]) {
    transformLines(block, 1, 8, false, 7);
    transformLines(block, 8, 1, false, 20 - args.format.depth);
}

// The coefficients have one bit of fraction, and just fit 16 bits.
void forwardTransform(inout int block[64]) {
    transformLines(block, 8, 1, true, args.format.depth - 1);
    transformLines(block, 1, 8, true, 15);
}
