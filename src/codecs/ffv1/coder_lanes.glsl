// How the entropy coders give slices to invocations. With many slices every invocation has one. Few are
// spread over more subgroups, in which a lane has fewer others to wait for. Needs slices.glsl.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint spread = 1;  // Invocations to a slice, of which one works.

layout(constant_id = 2) const uint laneCount = 1;  // Those that work in a workgroup.

uint ownLane() {
    return gl_LocalInvocationIndex / spread;
}

// The slice of this invocation, if it has one.
bool coderSlice(out uint slice) {
    slice = linearGroup() * laneCount + ownLane();
    return gl_LocalInvocationIndex % spread == 0 && slice < args.sliceCount;
}
