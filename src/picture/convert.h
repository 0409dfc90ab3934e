// What the host tells the convert shader about one target plane. That is a weighted sum of source planes,
// each of them resampled straight to its grid.
#ifndef VULCINE_PICTURE_CONVERT_H
#define VULCINE_PICTURE_CONVERT_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

const uint convertGroupWidth = 64;
const uint convertGroupHeight = 2;

// Source samples are read as fixed-point numbers with so many bits of fraction.
const int integerFraction = 14;
const int floatFraction = 24;

// How the source's samples lie to the target's, along rows or columns.
struct Axis {
    int sourceCount;
    int coarsening;  // The target's samples are 2^coarsening times as far apart.
    int siting;      // As in SitingOffset.
    int fieldShift;  // 1 when only samples of the same field may mix, else 0.
};

// target = zero + sum(gain * (source - sourceZero)) / 2^fraction
struct ConvertArguments {
    Address target;
    Address sources[3];
    uint sourceStrides[3];
    int sourceZeros[3];
    int gains[3];
    uint stride;
    uint width;
    uint height;
    int zero;
    int peak;
    int fraction;
    Axis across;  // Of the sources that are resampled, which all share one grid.
    Axis down;
};

VULCINE_END_SHARED
#endif
