// The pixels of a slice in its frame, as the coder sees them. Needs slices.glsl and sample_model.glsl.
// In a mosaic, a pixel is a cell of 2x2 samples.

#include "codecs/ffv1/color_transform.glsl"

layout(constant_id = 0) const uint sampleBytes = 2;
layout(constant_id = 1) const uint interleaved = 1;  // Planes to a step: 1, or for RGB and Bayer 3 or 4.
layout(constant_id = 2) const uint cellSide = 1;     // 2 in a mosaic.

// A slice in the planes of a step.
struct Window {
    Address corners[4];
    uint stride;
    Transform transform;
    int signOffset;
};

// Where the green beside red, the green beside blue, blue and red lie in a cell.
const uvec2 cellPlaces[4] = uvec2[](uvec2(1, 0), uvec2(0, 1), uvec2(1, 1), uvec2(0, 0));

Window windowOf(Slice slice, Area area, uint firstPlane) {
    Pictures pictures = Pictures(args.pictures);
    const uint stride = pictures.at[slice.picture].strides[firstPlane];
    Window window;
    window.stride = cellSide * stride;
    window.transform = transformOf(slice);
    window.signOffset = signOffset(slice, firstPlane);
    [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
        const Address start = pictures.at[slice.picture].planes[cellSide == 1 ? firstPlane + plane : 0];
        const uvec2 corner = cellSide * uvec2(area.x, area.y) + (cellSide - 1) * cellPlaces[plane];
        window.corners[plane] = rowAddress(start, stride, corner.y) + corner.x * sampleBytes;
    }
    return window;
}

ivec4 loadPixel(Window window, uint x, uint y) {
    ivec4 pixel = ivec4(0);
    [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
        pixel[plane] =
            int(loadSample(rowAddress(window.corners[plane], window.stride, y), cellSide * x, sampleBytes));
    }
    if (interleaved == 1) return pixel ^ window.signOffset;
    return cellSide == 1 ? forwardRgb(window.transform, pixel) : forwardBayer(window.transform, pixel);
}

// The inverse of what loadPixel does to the samples.
uvec4 samplesOf(Window window, ivec4 pixel) {
    if (interleaved == 1) return pixel ^ window.signOffset;
    return cellSide == 1 ? inverseRgb(window.transform, pixel) : inverseBayer(window.transform, pixel);
}

void storeSamples(Window window, uint x, uint y, uvec4 samples) {
    [[unroll]] for (uint plane = 0; plane < interleaved; ++plane) {
        storeSample(rowAddress(window.corners[plane], window.stride, y), cellSide * x, sampleBytes,
                    samples[plane]);
    }
}
