// Numbers as the range coder spells them (RFC 9043, 3.8.1.2), for both directions.
//
// The includer defines the coder:
//   bool codeBit(uint state, bool bit)  codes `bit` and returns it, or ignores it and decodes one
//   void startSymbol()                  makes room for four calls of codeBit
//   void reserveThree()                 makes room for three more

shared uint transitions[256];

// The states of one context. Loops are unrolled so that every index is constant and these stay in registers.
uint states[8];

// Every invocation of the workgroup must call it, and pass a barrier before it codes.
void loadTransitions() {
    for (uint state = gl_LocalInvocationIndex; state < 256; state += gl_WorkGroupSize.x) {
        transitions[state] = uint(Halves(args.transitions).at[state]);
    }
}

void setStates(uvec4 first, uvec4 second) {
    states = uint[](first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w);
}

// Writes back the states that coding `value` can have changed.
void storeStates(Quads contexts, uint context, int value) {
    contexts.at[2 * context] = uvec4(states[0], states[1], states[2], states[3]);
    if (abs(value) >= 16) contexts.at[2 * context + 1] = uvec4(states[4], states[5], states[6], states[7]);
}

// 3.8.1.1, 3.8.1.4: codes a bit with the state in one byte of `word`, and moves that state on.
bool codeAdaptive(inout uint word, uint byte, bool bit) {
    const int shift = 8 * int(byte);
    const uint state = bitfieldExtract(word, shift, 8);
    const uint successors = transitions[state];
    bit = codeBit(state, bit);
    word = bitfieldInsert(word, bit ? successors >> 8 : successors, shift, 8);
    return bit;
}

#define CODE_SLOT(slot, bit) codeAdaptive(states[(slot) / 4], (slot) % 4, bit)

// Samples need at most 16, and headers 30. The bound ends the loop on damaged data.
const uint largestExponent = 30;

uint codeExponent(uint exponent) {
    uint count = 0;
    [[unroll]] for (uint index = 0; index < 9; ++index) {
        if (index == 3 || index == 6) reserveThree();
        if (!CODE_SLOT(exponentSlot(index), index < exponent)) break;
        count = index + 1;
    }
    if (count == 9) {
        for (; count < largestExponent; ++count) {
            reserveThree();
            if (!CODE_SLOT(exponentSlot(9), count < exponent)) break;
        }
    }
    return count;
}

// Codes those of bits `highest` to `highest - 2` that lie below the leading one.
void codeThreeBits(uint highest, uint exponent, uint magnitude, inout uint coded) {
    reserveThree();
    [[unroll]] for (uint below = 0; below < 3; ++below) {
        const uint index = highest - below;
        if (index < exponent && CODE_SLOT(mantissaSlot(index), (magnitude >> index & 1) != 0))
            coded |= 1u << index;
    }
}

uint codeMantissa(uint exponent, uint magnitude) {
    uint coded = 1u << exponent;
    if (exponent > 3) {
        if (exponent > 6) {
            for (uint index = exponent - 1; index >= 9; --index) {
                reserveThree();
                if (CODE_SLOT(mantissaSlot(9), (magnitude >> index & 1) != 0)) coded |= 1u << index;
            }
            codeThreeBits(8, exponent, magnitude, coded);
        }
        codeThreeBits(5, exponent, magnitude, coded);
    }
    codeThreeBits(2, exponent, magnitude, coded);
    return coded;
}

// The one slot that varies from lane to lane. It lies in word 3, 6 or 7.
bool codeSign(uint exponent, bool negative) {
    const uint slot = signSlot(min(exponent, 10));
    uint word = slot < 16 ? states[3] : slot < 28 ? states[6] : states[7];
    reserveThree();
    negative = codeAdaptive(word, slot % 4, negative);
    states[3] = slot < 16 ? word : states[3];
    states[6] = slot / 4 == 6 ? word : states[6];
    states[7] = slot >= 28 ? word : states[7];
    return negative;
}

// Codes `value` with `states` and returns it, or ignores it and decodes one.
int codeSymbol(int value, bool isSigned) {
    startSymbol();
    int coded = 0;
    if (!CODE_SLOT(zeroSlot, value == 0)) {
        const uint magnitude = abs(value);
        const uint exponent = codeExponent(findMSB(magnitude));
        coded = int(codeMantissa(exponent, magnitude));
        if (isSigned && codeSign(exponent, value < 0)) coded = -coded;
    }
    return coded;
}
