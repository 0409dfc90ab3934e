// What the host tells the difference shader.
#ifndef VULCINE_PICTURE_DIFFERENCE_H
#define VULCINE_PICTURE_DIFFERENCE_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

// An invocation takes 16 bytes.
const uint differenceGroupSize = 128;

struct DifferenceArguments {
    Address changed;
    Address other;
    Address flag;
    Address size;
};

VULCINE_END_SHARED
#endif
