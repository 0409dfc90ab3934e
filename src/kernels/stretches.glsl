// A workgroup shares out a list in stretches, one to an invocation, and adds up what they hold.

const uint invocations = 128;
layout(local_size_x = invocations) in;

shared uint64_t subtotals[invocations];

// The first of this invocation's items, and the one after its last.
uvec2 ownStretch(uint count) {
    return min(divideUp(count, invocations) * (gl_LocalInvocationIndex + uvec2(0, 1)), count);
}

// The sum of `value` over the invocations before this one, and over all of them.
uint64_t sumBefore(uint64_t value, out uint64_t total) {
    const uint self = gl_LocalInvocationIndex;
    uint64_t sum = value;
    for (uint reach = 1; reach <= invocations; reach *= 2) {
        barrier();
        subtotals[self] = sum;
        barrier();
        if (self >= reach) sum += subtotals[self - reach];
    }
    total = subtotals[invocations - 1];
    return sum - value;
}
