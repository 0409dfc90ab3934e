// What encoder and decoder both know about a sample (RFC 9043, 3.3, 3.7 and 3.8). Needs slices.glsl.

// 3.3
int predict(int left, int top, int topLeft) {
    return clamp(left + top - topLeft, min(left, top), max(left, top));
}

// 3.8: a difference, reduced to the bits of a sample.
int wrapDifference(int difference) {
    return bitfieldExtract(difference, 0, int(args.bits));
}

// 3.3.1: where samples are taken as signed, the coder sees them raised by this, and so its zeros too.
int signOffset() {
    return (args.flags & signedSamples) != 0 ? 32768 : 0;
}

// 3.7.2.1
ivec4 orderGreenBlue(ivec4 pixel) {
    return (args.flags & swappedGreenBlue) != 0 ? pixel.yxzw : pixel;
}

// 3.7.2: G, B, R and alpha to Y, Cb, Cr and alpha.
ivec4 forwardColorTransform(ivec4 pixel) {
    pixel = orderGreenBlue(pixel);
    const ivec2 chroma = pixel.yz - pixel.x;
    return ivec4(pixel.x + ((chroma.x + chroma.y) >> 2), chroma + (1 << (args.bits - 1)), pixel.w);
}

ivec4 inverseColorTransform(ivec4 pixel) {
    const int offset = 1 << (args.bits - 1);
    const ivec2 chroma = pixel.yz - offset;
    const int green = pixel.x - ((chroma.x + chroma.y) >> 2);
    return orderGreenBlue(ivec4(green, chroma + green, pixel.w)) & (offset - 1);
}
