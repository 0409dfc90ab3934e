#version 460
#extension GL_GOOGLE_include_directive : require

// A workgroup copies one run of headers into a packet.

#include "kernels/prelude.glsl"

#include "codecs/vc2/encode.h"

layout(local_size_x = 32) in;

#include "kernels/unaligned.glsl"

ARGUMENTS(InsertArguments);
ARRAY_VIEW(Inserts, Insert, 8);

void main() {
    if (linearGroup() >= args.count) return;
    const Insert insert = Inserts(args.inserts).at[linearGroup()];
    copyTogether(args.bytes + insert.offset, insert.to, insert.size);
}
