// A frame as shaders see it.
#ifndef VULCINE_PICTURE_PICTURE_H
#define VULCINE_PICTURE_PICTURE_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

// Planes and rows start on multiples of this many bytes.
const uint rowAlignment = 16;

struct Picture {
    Address planes[4];
    uint strides[4];
};

VULCINE_END_SHARED
#endif
