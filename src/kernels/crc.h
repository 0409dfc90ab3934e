// CRC-32 with the polynomial 0x104C11DB7, most significant bit first, with no inversions.
#ifndef VULCINE_KERNELS_CRC_H
#define VULCINE_KERNELS_CRC_H

#include "kernels/shared.h"

VULCINE_BEGIN_SHARED(vulcine)

const uint crcPolynomial = 0x04C11DB7;

// The size of a workgroup that computes a CRC.
const uint crcLanes = 128;

struct CrcTables {
    uint skip[4][256];      // Byte `i` of a remainder, times x^(32 * crcLanes).
    uint weight[crcLanes];  // x^(32 * (crcLanes - lane)).
};

// The product of two remainders.
VULCINE_INLINE uint crcMultiply(uint a, uint b) {
    uint product = 0;
    for (int bit = 31; bit >= 0; --bit) {
        product = (product << 1) ^ ((product >> 31) * crcPolynomial) ^ (((b >> bit) & 1) * a);
    }
    return product;
}

VULCINE_END_SHARED
#endif
