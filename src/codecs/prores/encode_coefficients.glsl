// 5.3.2 and 7.1.1: a lane quantises one part of a slice on one rung, and counts or writes its codes.
// The lanes of a row take neighbouring slices, so that they have much the same work. Where the rows of a
// workgroup take the same slices on different rungs, they share their loads.

#include "codecs/prores/codebooks.glsl"
#include "codecs/prores/frame_jobs.glsl"
#include "codecs/prores/part_writer.glsl"

layout(local_size_x = encodingLanes, local_size_y = triedRungs) in;

// The codewords of small runs and levels in each context, as `bits << 8 | size`.
const uint tabled = 31;
shared uint runCodewords[runContexts * tabled];
shared uint levelCodewords[levelContexts * tabled];
shared uint runCodebooks[runContexts];
shared uint levelCodebooks[levelContexts];
shared uint weights[64];

uint packed(Codeword codeword) {
    return codeword.bits << 8 | codeword.size;
}

Codeword unpacked(uint entry) {
    return Codeword(entry >> 8, entry & 0xFF);
}

void fillTables(uint part) {
    const uint self = gl_LocalInvocationIndex;
    for (uint i = self; i < runContexts * tabled; i += encodingLanes * triedRungs) {
        runCodewords[i] = packed(codewordOf(i % tabled, runCodebook(i / tabled)));
        if (i < levelContexts * tabled)
            levelCodewords[i] = packed(codewordOf(i % tabled, levelCodebook(i / tabled)));
    }
    if (self < runContexts) runCodebooks[self] = runCodebook(self);
    if (self < levelContexts) levelCodebooks[self] = levelCodebook(self);
    if (self < 64) weights[self] = uint(Halves(args.scans).at[64 * min(part, 1) + self]) >> 8;
    barrier();
}

struct Quantizer {
    uint step;
    uint reciprocal;
    uint rounding;
    uint smallest;  // Magnitudes under it are never worth coding.
};

uint highProduct(uint first, uint second) {
    uint high;
    uint low;
    umulExtended(first, second, high, low);
    return high;
}

// A level is rounded down where the bits that this saves are worth more than the error that it adds.
// That is taken to be two bits, and at least five where the level becomes 0.
Quantizer quantizerFor(uint step, uint lambda) {
    const uint reciprocal = ~0u / step + 1;
    const uint rounding = step / 2 - min(highProduct(2 * lambda + step, reciprocal) / 2, step / 4);
    const uint worthCoding = (step + highProduct(5 * lambda, reciprocal) + 1) / 2;
    return Quantizer(step, reciprocal, rounding, max(step - rounding, worthCoding));
}

uint quantize(uint magnitude, Quantizer quantizer) {
    return highProduct(magnitude + quantizer.rounding, quantizer.reciprocal);
}

// How much a level lessens the squared error.
uint gainOf(uint magnitude, uint level, Quantizer quantizer) {
    const uint restored = level * quantizer.step;
    return restored * (2 * magnitude - restored);
}

struct Coder {
    PartWriter writer;
    uint64_t gain;
    uint next;  // The position after the last coefficient that was coded.
    uint runContext;
    uint levelContext;
};

void codeDc(inout Coder coder, Halves coefficients, uint blocks, uint step) {
    const Quantizer quantizer = quantizerFor(step, 0);
    int previous = 0;
    int difference = initialDcDifference;
    for (uint block = 0; block < blocks; ++block) {
        const int value = int(int16_t(coefficients.at[block]));
        const uint magnitude = quantize(abs(value), quantizer);
        const int level = value < 0 ? -int(magnitude) : int(magnitude);
        const uint book = block == 0 ? firstDcCodebook : dcCodebook(difference);
        put(coder.writer, codewordOf(symbolOf(difference < 0 ? previous - level : level - previous), book));
        coder.gain += gainOf(abs(value), magnitude, quantizer);
        if (block > 0) difference = level - previous;
        previous = level;
    }
}

void codeAc(inout Coder coder, int value, uint position, Quantizer quantizer, uint lambda) {
    const uint magnitude = abs(value);
    if (magnitude < quantizer.smallest) return;
    const uint symbol = quantize(magnitude, quantizer) - 1;
    const uint run = position - coder.next;
    Codeword runCode;
    Codeword levelCode;
    if (max(run, symbol) < tabled) {
        runCode = unpacked(runCodewords[coder.runContext * tabled + run]);
        levelCode = unpacked(levelCodewords[coder.levelContext * tabled + symbol]);
    } else {
        runCode = codewordOf(run, runCodebooks[coder.runContext]);
        levelCode = codewordOf(symbol, levelCodebooks[coder.levelContext]);
    }
    const uint gain = gainOf(magnitude, symbol + 1, quantizer);
    if (symbol == 0 && gain < lambda * (runCode.size + levelCode.size + 1)) return;

    putBoth(coder.writer, runCode, Codeword(levelCode.bits << 1 | uint(value < 0), levelCode.size + 1));
    coder.gain += gain;
    coder.next = position + 1;
    coder.runContext = min(run, runContexts - 1);
    coder.levelContext = min(symbol, levelContexts - 1);
}

const uint noLimit = ~0u;

// Gives up once the part has over `mostBits`.
Measurement codePart(uint slice, uint part, uint rungNumber, uint mostBits) {
    const Rung rung = Ladder(args.ladder).at[rungNumber];
    const uint log2Blocks = log2BlocksOf(part, placeOfSlice(slice).span.log2Length);
    const uint quadsInRow = 1 << log2BlocksOf(part, log2LongestSlice) - 3;
    const uint qScale = qScaleOf(rung.quantizationIndex);
    Quads quads = Quads(coefficientsOf(slice, part));

    Coder coder = Coder(openPart(slice, part), 0, 1 << log2Blocks, initialRun, initialLevelSymbol);
    codeDc(coder, Halves(quads), 1 << log2Blocks, weights[0] * qScale);
    uvec4 ahead = quads.at[quadsInRow];
    for (uint scan = 1; scan < 64; ++scan) {
        if (coder.writer.size > mostBits) return Measurement(0, givenUp, 0);
        const Quantizer quantizer = quantizerFor(weights[scan] * qScale, rung.lambda);
        for (uint quad = 0; quad < quadsInRow; ++quad) {
            const ivec4 pairs = ivec4(ahead);
            ahead = quads.at[scan * quadsInRow + quad + 1];
            [[unroll]] for (uint i = 0; i < 8; ++i) {
                const int value = i % 2 == 0 ? pairs[i / 2] << 16 >> 16 : pairs[i / 2] >> 16;
                codeAc(coder, value, (scan << log2Blocks) + 8 * quad + i, quantizer, rung.lambda);
            }
        }
    }
    return Measurement(coder.gain, closePart(coder.writer), 0);
}
