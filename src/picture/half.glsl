// Between the bits of 16- and 32-bit floats (IEEE 754). It is done in integers, since devices differ on
// subnormals, NaNs and rounding.

uint widenHalf(uint bits) {
    const uint sign = (bits & 0x8000) << 16;
    const uint magnitude = bits & 0x7FFF;
    if (magnitude >= 0x7C00) return sign | 0x7F800000 | magnitude << 13;
    if (magnitude == 0) return sign;
    const int shortfall = max(10 - findMSB(magnitude), 0);  // Of a subnormal.
    return sign | ((magnitude << shortfall) + ((112 - shortfall) << 10)) << 13;
}

// Rounds to the nearest, and ties to even.
uint narrowToHalf(uint bits) {
    const uint sign = bits >> 16 & 0x8000;
    const uint magnitude = bits & 0x7FFFFFFF;
    if (magnitude > 0x7F800000) return sign | 0x7C00 | max(magnitude >> 13 & 0x3FF, 1);
    const int exponent = int(magnitude >> 23) - 112;
    const uint unrounded = (magnitude & 0x7FFFFF) | max(exponent, 1) << 23;
    const int dropped = min(13 + max(1 - exponent, 0), 25);
    const uint rounded = (unrounded + (1u << (dropped - 1)) - 1 + (unrounded >> dropped & 1)) >> dropped;
    return sign | min(rounded, 0x7C00);
}
