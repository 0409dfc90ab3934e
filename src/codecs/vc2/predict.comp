#version 460
#extension GL_GOOGLE_include_directive : require

// 13.4: a workgroup predicts rows of one DC band, with a lane for each row a step behind the one above.
// A decoder adds the predictions. An encoder takes them away, and predicts from what a decoder will have.

#include "kernels/prelude.glsl"

layout(constant_id = 0) const bool encoding = false;
const uint layersInJob = 3;

#include "codecs/vc2/targets.glsl"

layout(local_size_x = predictionLanes) in;

shared int latest[2][predictionLanes];

// 5.6.4: it rounds down.
int meanOf(int first, int second, int third) {
    const int sum = first + second + third + 1;
    return sum >= 0 ? int(uint(sum) / 3) : ~int(uint(~sum) / 3);
}

// The inverse of 13.5.6.2.
uint sliceAt(Subband subband, uvec2 place) {
    const uvec2 slices = uvec2(GEOMETRY.slicesAcross, GEOMETRY.slicesDown);
    const uvec2 slice = ((place + 1) * slices - 1) / uvec2(subband.width, subband.height);
    return slice.y * slices.x + slice.x - args.firstSlice;
}

// Returns the difference between a coefficient and its prediction, as a decoder has it.
int differenceAt(Subband coded, Subband original, uvec2 place, int prediction) {
    Coefficients coefficients = Coefficients(JOB.coefficients);
    if (!encoding) return coefficients.at[indexIn(coded, place.x, place.y)];
    const int difference = coefficients.at[indexIn(original, place.x, place.y)] - prediction;
    coefficients.at[indexIn(coded, place.x, place.y)] = difference;
    const uint index = Allotments(TARGET.allotments).at[sliceAt(coded, place)].header;
    const uint magnitude = quantize(difference, reciprocalOf(index, coded.matrixEntry));
    return sign(difference) * int(dequantize(magnitude, quantizerOf(index, coded.matrixEntry)));
}

void main() {
    const Subband coded = GEOMETRY.components[ownLayer()].coded[0];
    const Subband original = GEOMETRY.components[ownLayer()].lows[0];
    const Subband restored = GEOMETRY.components[ownLayer()].restoredDc;
    Coefficients coefficients = Coefficients(JOB.coefficients);
    const ivec2 rows = rowsOf(ownLayer());
    const uint lane = gl_LocalInvocationIndex;
    const uint y = rows.x + lane;
    int left = 0;
    int aboveLeft = 0;
    for (uint step = 0; step < coded.width + rows.y - rows.x; ++step) {
        const uint x = step - lane;
        if (x < coded.width && y < rows.y) {
            int above = 0;
            if (lane > 0) above = latest[1 - step % 2][lane - 1];
            if (lane == 0 && y > 0) above = coefficients.at[indexIn(restored, x, y - 1)];
            const int prediction = x > 0 && y > 0 ? meanOf(left, aboveLeft, above) : left + above;
            left = prediction + differenceAt(coded, original, uvec2(x, y), prediction);
            aboveLeft = above;
            latest[step % 2][lane] = left;
            coefficients.at[indexIn(restored, x, y)] = left;
        }
        barrier();
    }
}
