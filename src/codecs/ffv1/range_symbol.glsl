// Numbers as the range coder spells them (RFC 9043, 3.8.1.2), for both directions.
//
// The includer defines the coder:
//   bool codeBit(uint state, bool bit)  codes `bit` and returns it, or ignores it and decodes one;
//                                       with a state of 0 it codes a 0 that takes no room
//   largestExponent                     which also ends the loop on damaged data

// The most calls of codeBit for one symbol. Each moves the stream on by a byte at most.
const uint longestSymbol = 2 * largestExponent + 3;

struct Context {
    uvec4 hot;
    uvec4 cold;
};
ARRAY_VIEW(Contexts, Context, 16);

// The context in use. Every index into it is constant, so that it stays in registers.
Context states;

shared uint transitions[256];

// Every invocation of the workgroup must call it, and pass a barrier before it codes.
void loadTransitions() {
    for (uint state = gl_LocalInvocationIndex; state < 256; state += gl_WorkGroupSize.x) {
        transitions[state] = uint(Halves(args.transitions).at[state]);
    }
}

// Writes back the states that coding `value` can have changed.
void storeStates(Contexts contexts, uint context, int value) {
    contexts.at[context].hot = states.hot;
    if (abs(value) >= 16) contexts.at[context].cold = states.cold;
}

// 3.8.1.1, 3.8.1.4: if `wanted`, codes a bit and moves the state in one byte of `word` on. Otherwise it
// gives false, for less than a branch would cost. Both successors are fetched while the bit is unknown.
bool codeInWord(inout uint word, int shift, bool wanted, bool bit) {
    const uint state = bitfieldExtract(word, shift, 8);
    const uint successors = transitions[state];
    bit = codeBit(wanted ? state : 0, wanted && bit);
    word = wanted ? bitfieldInsert(word, bit ? successors >> 8 : successors, shift, 8) : word;
    return bit;
}

bool codeSlot(uint slot, bool wanted, bool bit) {
    const int shift = 8 * int(slot % 4);
    if (slot < 16) return codeInWord(states.hot[slot / 4 % 4], shift, wanted, bit);
    return codeInWord(states.cold[slot / 4 % 4], shift, wanted, bit);
}

struct Magnitude {
    uint given;  // For the encoder.
    uint exponent;
    uint mantissa;
};

// From 9 up, all bits of the exponent share a state, as do all of the mantissa.
bool codeExponentBit(inout Magnitude magnitude, uint stateIndex, uint index, bool wanted) {
    const bool bit = codeSlot(exponentSlot(stateIndex), wanted, magnitude.given >= 2u << index);
    if (bit) magnitude.exponent = index + 1;
    return bit;
}

void codeMantissaBit(inout Magnitude magnitude, uint stateIndex, uint index, bool wanted) {
    const bool bit = codeSlot(mantissaSlot(stateIndex), wanted, (magnitude.given & 1u << index) != 0);
    if (bit) magnitude.mantissa |= 1u << index;
}

// The exponent is unary, and the mantissa follows from the top down. So a bit of the mantissa is there if
// the same bit of the exponent is set, with all that concerns higher bits between the two.
// Each function below codes a few bits of both, around the function for the higher ones.

void codeBitsFrom9(inout Magnitude magnitude) {
    uint index = 9;
    while (index < largestExponent && codeExponentBit(magnitude, 9, index, true)) ++index;
    if (index == largestExponent) codeSlot(exponentSlot(9), true, false);
    while (index > 9) codeMantissaBit(magnitude, 9, --index, true);
}

void codeBitsFrom6(inout Magnitude magnitude) {
    const bool has6 = codeExponentBit(magnitude, 6, 6, true);
    const bool has7 = codeExponentBit(magnitude, 7, 7, has6);
    if (codeExponentBit(magnitude, 8, 8, has7)) {
        codeBitsFrom9(magnitude);
        codeMantissaBit(magnitude, 8, 8, true);
    }
    codeMantissaBit(magnitude, 7, 7, has7);
    codeMantissaBit(magnitude, 6, 6, has6);
}

void codeBitsFrom4(inout Magnitude magnitude) {
    if (codeExponentBit(magnitude, 4, 4, true)) {
        if (codeExponentBit(magnitude, 5, 5, true)) {
            codeBitsFrom6(magnitude);
            codeMantissaBit(magnitude, 5, 5, true);
        }
        codeMantissaBit(magnitude, 4, 4, true);
    }
}

void codeMagnitude(inout Magnitude magnitude) {
    const bool has0 = codeExponentBit(magnitude, 0, 0, true);
    const bool has1 = codeExponentBit(magnitude, 1, 1, has0);
    const bool has2 = codeExponentBit(magnitude, 2, 2, has1);
    if (codeExponentBit(magnitude, 3, 3, has2)) {
        codeBitsFrom4(magnitude);
        codeMantissaBit(magnitude, 3, 3, true);
    }
    codeMantissaBit(magnitude, 2, 2, has2);
    codeMantissaBit(magnitude, 1, 1, has1);
    codeMantissaBit(magnitude, 0, 0, has0);
}

// The one slot that varies from lane to lane. signSlot puts it in one of three words.
bool codeSign(uint exponent, bool negative) {
    const uint shift = 8 * min(exponent, 10) % 32;
    const uint before = (exponent < 4 ? states.hot.w : exponent < 8 ? states.cold.z : states.cold.w) >> shift;
    uint after = before;
    negative = codeInWord(after, 0, true, negative);
    const uint change = (after ^ before) << shift;
    if (exponent < 4) states.hot.w ^= change;
    if (exponent >= 4 && exponent < 8) states.cold.z ^= change;
    if (exponent >= 8) states.cold.w ^= change;
    return negative;
}

Context freshContext() {
    return Context(uvec4(0x80808080), uvec4(0x80808080));
}

// Codes `value` with `states` and returns it, or ignores it and decodes one.
int codeSymbol(int value, bool isSigned) {
    int coded = 0;
    if (!codeSlot(zeroSlot, true, value == 0)) {
        Magnitude magnitude = Magnitude(isSigned ? abs(value) : value, 0, 0);
        codeMagnitude(magnitude);
        coded = int(1u << magnitude.exponent | magnitude.mantissa);
        if (isSigned && codeSign(magnitude.exponent, value < 0)) coded = -coded;
    }
    return coded;
}
