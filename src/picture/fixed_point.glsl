// From a fixed-point number to the bits of a float.

// Rounds in integers, since devices may round a conversion to float either way.
uint fixedToFloat(int64_t value, int fraction) {
    uint64_t magnitude = abs(value);
    uint high = uint(magnitude >> 32);
    int topBit = high != 0 ? 32 + findMSB(high) : findMSB(uint(magnitude));
    int dropped = max(topBit - 23, 0);
    uint mantissa = uint((magnitude + (1ul << dropped >> 1)) >> dropped);
    return floatBitsToUint(ldexp(float(mantissa), dropped - fraction)) | (value < 0 ? 0x80000000u : 0u);
}
