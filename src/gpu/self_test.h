#ifndef VULCINE_GPU_SELF_TEST_H
#define VULCINE_GPU_SELF_TEST_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine::gpu)

// The shader iterates `value = value * selfTestFactor ^ round`, which no compiler can shorten.
const uint selfTestFactor = 1664525;

struct SelfTestArguments {
    Address result;
    uint seed;
    uint rounds;
};

VULCINE_END_SHARED
#endif
