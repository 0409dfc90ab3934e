// The orders in which codecs scan a block of 8x8 coefficients.
#ifndef VULCINE_KERNELS_SCANS_H
#define VULCINE_KERNELS_SCANS_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

// clang-format off
// RDD 36, 7.2.2: the place in a block, counted in rows, of each scanned coefficient. ProRes RAW takes the
// second for every frame.
const uint progressiveScan[64] = {
     0,  1,  8,  9,  2,  3, 10, 11, 16, 17, 24, 25, 18, 19, 26, 27,
     4,  5, 12, 20, 13,  6,  7, 14, 21, 28, 29, 22, 15, 23, 30, 31,
    32, 33, 40, 48, 41, 34, 35, 42, 49, 56, 57, 50, 43, 36, 37, 44,
    51, 58, 59, 52, 45, 38, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
const uint interlacedScan[64] = {
     0,  8,  1,  9, 16, 24, 17, 25,  2, 10,  3, 11, 18, 26, 19, 27,
    32, 40, 33, 34, 41, 48, 56, 49, 42, 35, 43, 50, 57, 58, 51, 59,
     4, 12,  5,  6, 13, 20, 28, 21, 14,  7, 15, 22, 29, 36, 44, 37,
    30, 23, 31, 38, 45, 52, 60, 53, 46, 39, 47, 54, 61, 62, 55, 63};
// clang-format on

VULCINE_END_SHARED
#endif
