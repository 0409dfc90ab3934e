// Sizes a part at four indices at once. The zeros that end a part need no codes (A.4.2).

#include "codecs/vc2/parts.glsl"

uvec4 indices;
uvec4 reciprocals;
uint visited;
uvec4 coded;      // Up to the last coefficient that is not zero.
uvec4 extraBits;  // Beyond one for each of them.

void enterSubband(uint number, uint matrixEntry) {
    [[unroll]] for (uint i = 0; i < 4; ++i) reciprocals[i] = reciprocalOf(indices[i], matrixEntry);
}

void count(int coefficient) {
    ++visited;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        const uint magnitude = quantize(coefficient, reciprocals[i]);
        extraBits[i] += 2 * findMSB(magnitude + 1) + min(magnitude, 1);
        coded[i] = magnitude != 0 ? visited : coded[i];
    }
}

bool visitFour(CoefficientQuads quad) {
    const ivec4 values = quad.at[0];
    [[unroll]] for (uint i = 0; i < 4; ++i) count(values[i]);
    return true;
}

void visitOne(Coefficients coefficient) {
    count(coefficient.at[0]);
}

// Returns its bits at `firstIndex` and at three more, `spacing` apart.
uvec4 measurePart(uint slice, uint part, uint firstIndex, uint spacing) {
    indices = firstIndex + spacing * uvec4(0, 1, 2, 3);
    visited = 0;
    coded = extraBits = uvec4(0);
    walkRows(slice, part, allRows);
    return coded + extraBits;
}
