// What the host tells the convert shader. Each target plane is a weighted sum of source planes, each of
// them resampled straight to that plane's grid.
#ifndef VULCINE_PICTURE_CONVERT_H
#define VULCINE_PICTURE_CONVERT_H

#include "picture/picture.h"

VULCINE_BEGIN_SHARED(vulcine)

const uint convertGroupWidth = 64;
const uint convertGroupHeight = 2;

// Source samples are read as fixed-point numbers with so many bits of fraction.
const int integerFraction = 14;
const int floatFraction = 24;

// A triangle filter along rows or columns. Distances are in halves of a pixel.
struct Axis {
    int sourceCount;
    int sourceShift;  // Source samples are 2^sourceShift apart.
    int targetShift;
    int offset;      // From the first source sample to the first target sample.
    int fieldShift;  // 1 when only samples of the same field are mixed, else 0.
    int radius;
    int taps;
    int weightBits;  // The weights add up to 2^weightBits.
};

// gain * (resampled source plane - zero)
struct Term {
    uint plane;
    int zero;
    int gain;
    Axis across;
    Axis down;
};

// zero + (sum of terms) / 2^fraction
struct PlaneRecipe {
    uint width;
    uint height;
    int zero;
    int peak;
    int fraction;
    uint copiesBits;  // The plane is the first term's, float for float.
    uint termCount;
    Term terms[3];
};

struct ConvertArguments {
    Picture source;
    Picture target;
    Address recipes;  // One for each target plane.
};

VULCINE_END_SHARED
#endif
