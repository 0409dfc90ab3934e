// How the shaders that code slices find what has been decided for them.

#include "codecs/vc2/encode.h"
#include "codecs/vc2/jobs.glsl"
#include "codecs/vc2/quantizers.glsl"

ARRAY_VIEW(Targets, SliceTarget, 8);
ARRAY_VIEW(Allotments, Allotment, 8);

#define TARGET Targets(JOB.details).at[0]

uint reciprocalOf(uint sliceIndex, uint matrixEntry) {
    return sliceIndex < coarsestIndex ? quantizerOf(sliceIndex, matrixEntry).reciprocal : 0;
}

uint measurementIndex(uint slice, uint component) {
    return component * args.sliceCount + slice;
}

uint surveyedSlices() {
    return min(args.sliceCount, mostSurveyedSlices);
}
