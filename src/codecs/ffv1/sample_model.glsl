// What encoder and decoder both know about a sample (RFC 9043, 3.3 and 3.8). Needs slices.glsl.

// 3.3
int predict(int left, int top, int topLeft) {
    return clamp(left + top - topLeft, min(left, top), max(left, top));
}

// 3.8: a difference, reduced to the bits of a sample.
int wrapDifference(int difference, uint bits) {
    return bitfieldExtract(difference, 0, int(bits));
}

// 3.3.1: where samples are taken as signed, the coder sees them raised by this, and so its zeros too.
int signOffset(Slice slice, uint plane) {
    return (args.flags & signedSamples) != 0 && bitsOf(slice, plane) == 16 ? 32768 : 0;
}
