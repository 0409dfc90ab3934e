// A slice's remap tables in memory.

#include "codecs/ffv1/remap.h"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer Remap {
    RemapState state;
};

Words keysOf(Slice slice, uint plane) {
    return Words(slice.values + 4ul * plane * slice.valueRoom);
}

// Between the bits of a float and its key, in either direction.
uint flipFloat(uint bits, uint depth) {
    const uint sign = 1u << (depth - 1);
    return (bits & sign) != 0 ? bits : bits ^ (sign - 1);
}

// Where the encoder keeps the least gap of a segment, in RemapState::multipliers.
uint gapIndex(uint plane, uint segment) {
    return (plane + 1) * encoderSegments + segment;
}
