// How a workgroup finds its picture and its coefficients.
// The includer defines `layersInJob`: how many layers of the grid each picture has.

#include "codecs/vc2/vc2.h"

ARGUMENTS(StageArguments);
ARRAY_VIEW(Geometries, Geometry, 4);
ARRAY_VIEW(Jobs, PictureJob, 8);
ARRAY_VIEW(Coefficients, int, 4);
ARRAY_VIEW(CoefficientQuads, ivec4, 16);

#define GEOMETRY Geometries(args.geometry).at[0]
#define JOB Jobs(args.jobs).at[gl_WorkGroupID.z / layersInJob]

uint ownLayer() {
    return gl_WorkGroupID.z % layersInJob;
}

// The rows of a component that this dispatch is for: the first, and the one after the last.
ivec2 rowsOf(uint component) {
    return component == 0 ? ivec2(args.firstRows[0], args.endRows[0])
                          : ivec2(args.firstRows[1], args.endRows[1]);
}

uint indexIn(Subband subband, uint x, uint y) {
    return subband.offset + y * subband.stride + x * subband.step;
}
