// RFC 9043, 3.8.1.3 and 3.8.2.5: the invocations of a workgroup reset a slice's contexts together.

void resetStates(Slice slice, uint contextPlanes, bool golomb) {
    const uvec2 initial = golomb ? uvec2(4, 1) : uvec2(0x80808080);
    const uint pairs = contextPlanes * slice.contexts * (golomb ? golombContextBytes : rangeContextBytes) / 8;
    for (uint pair = gl_LocalInvocationIndex; pair < pairs; pair += gl_WorkGroupSize.x) {
        Pairs(slice.states).at[pair] = initial;
    }
}
