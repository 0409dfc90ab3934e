// The first include of every shader: the language features in use, and typed views of device memory.
// Shaders reach memory by address alone, as in `Words(address).at[index]`.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_vote : require

#include "kernels/shared.h"

// Declares `name` as a view of an array of `type`, whose address is a multiple of `alignment`.
#define ARRAY_VIEW(name, type, alignment)                                              \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer name { \
        type at[];                                                                     \
    }

// Declares the shader's push constants as `args`.
#define ARGUMENTS(type)                               \
    layout(push_constant, scalar) uniform Arguments { \
        type args;                                    \
    }

ARRAY_VIEW(Bytes, uint8_t, 1);
ARRAY_VIEW(Halves, uint16_t, 2);
ARRAY_VIEW(Words, uint, 4);
ARRAY_VIEW(Pairs, uvec2, 8);
ARRAY_VIEW(Quads, uvec4, 16);

uint swapBytes(uint word) {
    return pack32(unpack8(word).wzyx);
}

uint divideUp(uint value, uint divisor) {
    return (value + divisor - 1) / divisor;
}

// The number of this workgroup in a launch by gpu::Grid::linear, which may start a few too many.
uint linearGroup() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}
