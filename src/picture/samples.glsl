// Reading and writing the samples of a frame. `sampleBytes` is 1, 2 or 4, and should be a
// specialisation constant. Floats travel as their bits.

#include "picture/picture.h"

Address rowAddress(Address plane, uint stride, uint y) {
    return plane + uint64_t(y) * stride;
}

uint loadSample(Address row, uint x, uint sampleBytes) {
    if (sampleBytes == 1) return uint(Bytes(row).at[x]);
    if (sampleBytes == 2) return uint(Halves(row).at[x]);
    return Words(row).at[x];
}

void storeSample(Address row, uint x, uint sampleBytes, uint value) {
    if (sampleBytes == 1) {
        Bytes(row).at[x] = uint8_t(value);
    } else if (sampleBytes == 2) {
        Halves(row).at[x] = uint16_t(value);
    } else {
        Words(row).at[x] = value;
    }
}
