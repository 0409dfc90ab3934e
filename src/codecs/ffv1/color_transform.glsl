// The reversible transforms between a frame's planes and the coded ones (RFC 9043, 3.7.2).

// Slices with raw samples have none.
struct Transform {
    bool applies;
    int offset;
    ivec2 weights;
};

Transform transformOf(Slice slice) {
    return Transform((slice.flags & rawSamples) == 0, int(slice.chromaOffset),
                     ivec2(slice.weights & 255, slice.weights >> 8));
}

int weighted(Transform transform, ivec2 chroma) {
    return (chroma.x * transform.weights.x + chroma.y * transform.weights.y) >> 2;
}

// G, B, R to Y, Cb, Cr.
ivec3 forwardTransform(Transform transform, ivec3 pixel) {
    const ivec2 chroma = pixel.yz - pixel.x;
    return ivec3(pixel.x + weighted(transform, chroma), chroma + transform.offset);
}

ivec3 inverseTransform(Transform transform, ivec3 pixel) {
    const ivec2 chroma = pixel.yz - transform.offset;
    const int green = pixel.x - weighted(transform, chroma);
    return ivec3(green, chroma + green);
}

// 3.7.2.1
ivec4 orderGreenBlue(ivec4 pixel) {
    return (args.flags & swappedGreenBlue) != 0 ? pixel.yxzw : pixel;
}

// Alpha passes through.
ivec4 forwardRgb(Transform transform, ivec4 pixel) {
    pixel = orderGreenBlue(pixel);
    return ivec4(forwardTransform(transform, pixel.xyz), pixel.w);
}

ivec4 inverseRgb(Transform transform, ivec4 pixel) {
    if (transform.applies) pixel.xyz = inverseTransform(transform, pixel.xyz);
    return orderGreenBlue(pixel);
}

// Version 4: the two greens, blue and red of a mosaic, to Y, the difference of the greens, Cb and Cr.
ivec4 forwardBayer(Transform transform, ivec4 cell) {
    const int difference = cell.x - cell.y;
    const ivec3 coded = forwardTransform(transform, ivec3(cell.y + (difference >> 1), cell.zw));
    return ivec4(coded.x, difference + transform.offset, coded.yz);
}

ivec4 inverseBayer(Transform transform, ivec4 coded) {
    if (!transform.applies) return coded;
    const ivec3 pixel = inverseTransform(transform, coded.xzw);
    const int difference = coded.y - transform.offset;
    const int lower = pixel.x - (difference >> 1);
    return ivec4(lower + difference, lower, pixel.yz);
}
