// 13.3 and 13.5.5: quantisation.

Quantizer quantizerOf(uint sliceIndex, uint matrixEntry) {
    return GEOMETRY.quantizers[min(sliceIndex - min(matrixEntry, sliceIndex), quantizerCount - 1)];
}

uint dequantize(uint magnitude, Quantizer quantizer) {
    return magnitude == 0 ? 0 : uint(uint64_t(magnitude) * quantizer.factor + (quantizer.offset + 2) >> 2);
}

// Returns the magnitude, rounded down.
uint quantize(int coefficient, uint reciprocal) {
    uint high, low;
    umulExtended(4 * uint(abs(coefficient)), reciprocal, high, low);
    return high;
}
