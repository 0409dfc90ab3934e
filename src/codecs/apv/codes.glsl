// 7.1 and 7.2: the variable-length code, and how earlier values choose its parameter k.
//
//     1  and k bits                            for the first 2^k values
//     00 and k bits                            for the next 2^k
//     01, z zeros, then 1 and k + z bits       for the rest, where the number from that 1 on is 2^k less

uint dcParameter(uint previousDifference) {
    return min(previousDifference >> 1, 5);
}

uint runParameter(uint previousRun) {
    return min(previousRun >> 2, 2);
}

uint levelParameter(uint previousLevel) {
    return min(previousLevel >> 2, 4);
}

// 5.3.14
const uint initialDcDifference = 20;

uint codeSize(uint value, uint k) {
    const uint quotient = value >> k;
    return k + (quotient < 2 ? quotient + 1 : 2 * findMSB(quotient - 1) + 3);
}

// The value of a code is `offset` plus the number in the `suffix` bits after its `prefix` bits.
struct CodeShape {
    uint prefix;
    uint suffix;
    uint offset;
};

// Of the code at the top of `bits`. A prefix is cut off at `longestPrefix`, which should be a constant.
CodeShape shapeOfCode(uint bits, uint k, uint longestPrefix) {
    const bool first = int(bits) < 0;
    const bool escaped = int(bits) >= 1 << 30;
    const uint zeros = 31 - findMSB(bits & 0x3FFFFFFFu | 0x80000000u >> longestPrefix);
    return CodeShape(mix(mix(2u, 1u, first), zeros, escaped), mix(k, k + zeros - 1, escaped),
                     mix(1u << k, 0u, first));
}
