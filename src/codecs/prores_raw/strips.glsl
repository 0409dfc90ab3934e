// The frame that a workgroup works on, and where its coefficients lie.

#include "codecs/prores_raw/prores_raw.h"

ARGUMENTS(BatchArguments);
ARRAY_VIEW(FrameJobs, FrameJob, 8);

#define JOB FrameJobs(args.jobs).at[gl_WorkGroupID.z]

// Of a block's first coefficient. The others follow, `scanBytes` apart.
Address blockAddress(uint column, uint row, uint place) {
    const uint strip = row * args.stripsPerRow + column / squaresPerStrip;
    return JOB.strips + uint64_t(strip) * stripBytes + place * placeBytes + 2 * (column % squaresPerStrip);
}
