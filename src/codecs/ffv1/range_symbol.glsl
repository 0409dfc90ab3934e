// Numbers as the range coder spells them (RFC 9043, 3.8.1.2), for both directions.
//
// The includer defines the coder:
//   bool codeBit(uint state, bool bit)  codes `bit` and returns it, or ignores it and decodes one
//   largestExponent                     which also ends the loop on damaged data

// The most calls of codeBit for one symbol. Each moves the stream on by a byte at most.
const uint longestSymbol = 2 * largestExponent + 3;

shared uint transitions[256];

// The states of one context. Every index is constant, so that they stay in registers.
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

// 3.8.1.1, 3.8.1.4: codes a bit and moves its state on, in the low byte. Both successors are fetched
// while the bit is still unknown.
bool codeAdaptive(inout uint state, bool bit) {
    const uint successors = transitions[state];
    bit = codeBit(state, bit);
    state = bit ? successors >> 8 : successors;
    return bit;
}

bool codeSlot(uint slot, bool bit) {
    const int shift = 8 * int(slot % 4);
    uint state = bitfieldExtract(states[slot / 4], shift, 8);
    bit = codeAdaptive(state, bit);
    states[slot / 4] = bitfieldInsert(states[slot / 4], state, shift, 8);
    return bit;
}

struct Magnitude {
    uint given;  // For the encoder.
    uint mantissa;
    uint exponent;
};

bool codeExponentBit(inout Magnitude magnitude, uint index, uint stateIndex) {
    magnitude.exponent = index;
    return codeSlot(exponentSlot(stateIndex), magnitude.given >= 2u << index);
}

void codeMantissaBit(inout Magnitude magnitude, uint index, uint stateIndex) {
    if (codeSlot(mantissaSlot(stateIndex), (magnitude.given & 1u << index) != 0)) magnitude.mantissa |= 1u << index;
}

// From 9 up, all bits of the exponent share a state, as do all of the mantissa.
void codeHighBits(inout Magnitude magnitude) {
    uint index = 9;
    while (codeExponentBit(magnitude, index, 9) && index < largestExponent) ++index;
    while (index > 9) codeMantissaBit(magnitude, --index, 9);
}

// The exponent is unary, and the mantissa follows from the top down. So bit `index` of the mantissa is
// there if bit `index` of the exponent is set, with all that concerns higher bits between the two.
#define AROUND(index, higherBits)                    \
    if (codeExponentBit(magnitude, index, index)) { \
        higherBits;                                  \
        codeMantissaBit(magnitude, index, index);    \
    }

void codeMiddleBits(inout Magnitude magnitude) {
    AROUND(4, AROUND(5, AROUND(6, AROUND(7, AROUND(8, codeHighBits(magnitude))))))
}

void codeMagnitude(inout Magnitude magnitude) {
    AROUND(0, AROUND(1, AROUND(2, AROUND(3, codeMiddleBits(magnitude)))))
}

// The one slot that varies from lane to lane. It lies in word 3, 6 or 7.
bool codeSign(uint exponent, bool negative) {
    const uint shift = 8 * min(exponent, 10) % 32;
    const uint before = (exponent < 4 ? states[3] : exponent < 8 ? states[6] : states[7]) >> shift & 255;
    uint state = before;
    negative = codeAdaptive(state, negative);
    const uint change = ((state ^ before) & 255) << shift;
    if (exponent < 4) states[3] ^= change;
    if (exponent >= 4 && exponent < 8) states[6] ^= change;
    if (exponent >= 8) states[7] ^= change;
    return negative;
}

// Codes `value` with `states` and returns it, or ignores it and decodes one.
int codeSymbol(int value, bool isSigned) {
    int coded = 0;
    if (!codeSlot(zeroSlot, value == 0)) {
        Magnitude magnitude = Magnitude(abs(value), 0, 0);
        codeMagnitude(magnitude);
        coded = int(1u << magnitude.exponent | magnitude.mantissa);
        if (isSigned && codeSign(magnitude.exponent, value < 0)) coded = -coded;
    }
    return coded;
}
