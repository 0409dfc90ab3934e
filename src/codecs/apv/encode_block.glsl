// 5.3.15 and 5.3.16: an invocation quantises a block, and counts or writes its codes. Both take one path, so
// the size that was measured is the size that is written. The includer defines the constant `writing`.

#include "codecs/apv/frame_jobs.glsl"

#include "codecs/apv/code_writer.glsl"

layout(local_size_x = chunkBlocks) in;

// Magnitudes are counted in 256ths of a quantiser step, and squared errors in 256ths of its square.
const int oneStep = 256;

shared uint coefficientPairs[32][chunkBlocks];

int lowHalf(uint pair) {
    return int(pair << 16) >> 16;
}

int highHalf(uint pair) {
    return int(pair) >> 16;
}

int coefficientAt(uint scan) {
    const uint pair = coefficientPairs[scan / 2][gl_LocalInvocationIndex];
    return scan % 2 == 0 ? lowHalf(pair) : highHalf(pair);
}

// The coefficients of other blocks on which a block's codes depend.
struct Neighbours {
    int dcs[5];  // From three blocks before to one after, with zeros before the stream.
    int firstAc;
};

Neighbours loadBlock(BlockPlace place) {
    Quads quads = coefficientsOf(place.number);
    [[unroll]] for (uint quad = 0; quad < 8; ++quad) {
        const uvec4 pairs = quads.at[quad * chunkBlocks];
        [[unroll]] for (uint i = 0; i < 4; ++i) coefficientPairs[4 * quad + i][gl_LocalInvocationIndex] =
            pairs[i];
    }
    Neighbours neighbours;
    [[unroll]] for (uint i = 0; i < 5; ++i) {
        const uint number = place.number + i - 3 - uint(i == 4 && place.last);
        const uint pair = place.inStream + i >= 3 ? coefficientsOf(number).at[0].x : 0;
        neighbours.dcs[i] = lowHalf(pair);
        if (i == 2) neighbours.firstAc = highHalf(pair);
    }
    return neighbours;
}

struct Quantizer {
    uint reciprocal;
    uint shift;
    int lambda;
};

// The reverse of 6.3.1, for a flat matrix. QP 0 only rounds.
Quantizer quantizerFor(uint qp) {
    return Quantizer((1 << 22) / levelScaleOf(qp), 21 - args.format.depth + qp / 6,
                     qp == 0 ? 0 : int(args.lambda));
}

int inSteps(int coefficient, Quantizer quantizer) {
    return int(uint(abs(coefficient)) * quantizer.reciprocal >> quantizer.shift);
}

int nearestLevel(int steps) {
    return (steps + oneStep / 2) >> 8;
}

// A bit for each AC coefficient that could be worth a code.
uvec2 findCandidates(Quantizer quantizer) {
    const int smallest =
        int(divideUp(oneStep / 2 + quantizer.lambda * 3 / 4 << quantizer.shift, quantizer.reciprocal));
    uvec2 candidates = uvec2(0);
    [[unroll]] for (uint scan = 1; scan < 64; ++scan) {
        if (abs(coefficientAt(scan)) >= smallest) candidates[scan / 32] |= 1u << scan % 32;
    }
    return candidates;
}

struct Candidate {
    uint position;  // 64 after the last.
    int steps;
    bool negative;
};

Candidate takeCandidate(inout uvec2 candidates, Quantizer quantizer) {
    const bool low = candidates.x != 0;
    const uint word = low ? candidates.x : candidates.y;
    const uint rest = word & word - 1;
    candidates = low ? uvec2(rest, candidates.y) : uvec2(0, rest);
    const uint position = min(uint(findLSB(word)), 32) + (low ? 0 : 32);
    const int coefficient = coefficientAt(position % 64);
    return Candidate(position, inSteps(coefficient, quantizer), coefficient < 0);
}

struct BlockCoder {
    CodeWriter writer;
    BlockMeasure measure;
    uint next;  // The position after the last coefficient that was coded.
    uint runK;
    uint levelK;  // For the first level it is a guess, so that no choice waits for another block's.
};

// Of the run from `start` up to `position`.
uint runSize(uint start, uint position, uint k) {
    return start == 64 ? 0 : codeSize(position - start, k);
}

uint levelSize(Candidate candidate, uint k) {
    return candidate.position == 64 ? 0 : codeSize(nearestLevel(candidate.steps) - 1, k);
}

int costOf(int error, uint bits, int lambda) {
    return (error * error >> 8) + lambda * int(bits);
}

// The level below a candidate, the one above it or none: whichever costs least in error and bits. That counts
// what it does to the run and the level of the `following` candidate, which is taken to be coded.
uint chooseLevel(BlockCoder coder, Candidate own, Candidate following, int lambda) {
    const uint run = own.position - coder.next;
    const uint runsAndSign =
        codeSize(run, coder.runK) + runSize(own.position + 1, following.position, runParameter(run)) + 1;
    const uint bitsWithout =
        codeSize(following.position - coder.next, coder.runK) + levelSize(following, coder.levelK);
    int least = costOf(min(own.steps, 16 * oneStep), bitsWithout, lambda);
    uint best = 0;
    [[unroll]] for (int up = 0; up < 2; ++up) {
        const int level = max((own.steps >> 8) + up, 1);
        const uint bits =
            runsAndSign + codeSize(level - 1, coder.levelK) + levelSize(following, levelParameter(level));
        const int cost = costOf(own.steps - level * oneStep, bits, lambda);
        if (cost < least) best = level;
        least = min(least, cost);
    }
    return best;
}

// About what a difference of DC levels takes where they are small. Elsewhere one level more changes little.
uint dcSize(int difference) {
    return difference == 0 ? 1 : min(abs(difference) + 2, 5);
}

// The level on either side of a DC coefficient that costs least, if its neighbours were only rounded.
// So no block waits for another's choice. They move too, which halves what a bit is worth.
int chooseDc(int before, int own, int after, Quantizer quantizer) {
    const int previous = sign(before) * nearestLevel(inSteps(before, quantizer));
    const int next = sign(after) * nearestLevel(inSteps(after, quantizer));
    const int steps = sign(own) * inSteps(own, quantizer);
    const int below = steps >> 8;
    ivec2 costs;
    [[unroll]] for (int up = 0; up < 2; ++up) {
        const int level = below + up;
        costs[up] = costOf(steps - level * oneStep, dcSize(level - previous) + dcSize(next - level),
                           quantizer.lambda / 2);
    }
    return below + int(costs[1] < costs[0]);
}

void codeDc(inout BlockCoder coder, BlockPlace place, Neighbours neighbours, Quantizer quantizer) {
    ivec3 levels;  // Of the two blocks before, and its own.
    [[unroll]] for (uint i = 0; i < 3; ++i) {
        levels[i] = place.inStream + i >= 2
                        ? chooseDc(neighbours.dcs[i], neighbours.dcs[i + 1], neighbours.dcs[i + 2], quantizer)
                        : 0;
    }
    const int difference = levels.z - levels.y;
    const uint k = dcParameter(place.inStream == 0 ? initialDcDifference : abs(levels.y - levels.x));
    const uint signSize = uint(difference != 0);
    coder.measure.bits += codeSize(abs(difference), k) + signSize;
    if (writing) putCode(coder.writer, abs(difference), k, signSize, uint(difference < 0), true);
}

void codeRun(inout BlockCoder coder, uint position) {
    const uint run = position - coder.next;
    coder.measure.bits += codeSize(run, coder.runK);
    if (writing) putCode(coder.writer, run, coder.runK, 0, 0, false);
    coder.runK = runParameter(run);
    coder.next = position + 1;
}

void codeLevel(inout BlockCoder coder, uint level, bool negative, uint firstLevelK) {
    const bool first = coder.measure.firstLevel == 0;
    coder.measure.bits += first ? 1 : codeSize(level - 1, coder.levelK) + 1;
    if (first) coder.measure.firstLevel = level;
    if (writing)
        putCode(coder.writer, level - 1, first ? firstLevelK : coder.levelK, 1, uint(negative), false);
    coder.levelK = levelParameter(level);
}

uint guessFirstLevelK(Neighbours neighbours, Quantizer quantizer) {
    return levelParameter(nearestLevel(inSteps(neighbours.firstAc, quantizer)));
}

// Of the block that was loaded. Only writing needs the last two arguments.
BlockMeasure codeBlock(BlockPlace place, Neighbours neighbours, uint qp, CodeWriter writer,
                       uint firstLevelK) {
    const Quantizer quantizer = quantizerFor(qp);
    BlockCoder coder = BlockCoder(writer, BlockMeasure(0, 0), 1, 0, guessFirstLevelK(neighbours, quantizer));
    codeDc(coder, place, neighbours, quantizer);

    uvec2 candidates = findCandidates(quantizer);
    Candidate following = takeCandidate(candidates, quantizer);
    while (following.position < 64) {
        const Candidate own = following;
        following = takeCandidate(candidates, quantizer);
        const uint level = chooseLevel(coder, own, following, quantizer.lambda);
        if (level == 0) continue;
        codeRun(coder, own.position);
        codeLevel(coder, level, own.negative, firstLevelK);
    }
    if (coder.next < 64) codeRun(coder, 64);
    if (writing) closeCodeWriter(coder.writer);
    return coder.measure;
}

BlockMeasure measureBlock(BlockPlace place, Neighbours neighbours, uint qp) {
    return codeBlock(place, neighbours, qp, CodeWriter(0, 0, 0), 0);
}
