// The pixels of a slice in its frame, as the coder sees them. Needs slices.glsl and sample_model.glsl.

layout(constant_id = 0) const uint sampleBytes = 2;
layout(constant_id = 1) const uint interleaved = 1;  // Planes to a step: 1, or for RGB 3 or 4.

// The top left corner of a slice in each plane of a step.
struct Window {
    Address corners[4];
    uint stride;
};

Window windowOf(Slice slice, Area area, uint firstPlane) {
    Pictures pictures = Pictures(args.pictures);
    Window window;
    window.stride = pictures.at[slice.picture].strides[firstPlane];
    [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
        const Address start = pictures.at[slice.picture].planes[firstPlane + plane];
        window.corners[plane] = rowAddress(start, window.stride, area.y) + area.x * sampleBytes;
    }
    return window;
}

ivec4 loadPixel(Window window, uint x, uint y) {
    ivec4 pixel = ivec4(0);
    [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
        pixel[plane] = int(loadSample(rowAddress(window.corners[plane], window.stride, y), x, sampleBytes));
    }
    return interleaved > 1 ? forwardColorTransform(pixel) : pixel ^ signOffset();
}

void storePixel(Window window, uint x, uint y, ivec4 pixel) {
    pixel = interleaved > 1 ? inverseColorTransform(pixel) : pixel ^ signOffset();
    [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
        storeSample(rowAddress(window.corners[plane], window.stride, y), x, sampleBytes, pixel[plane]);
    }
}
