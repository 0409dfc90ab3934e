// A workgroup of crcLanes invocations computes one CRC. Needs unaligned.glsl.
// A CRC is linear, so each invocation divides every crcLanes-th word and the remainders are added up.

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer CrcTablesView {
    CrcTables tables;
};

shared uint crcSum;

// The word `offset` bytes into data that follows `prefix`, which follows zeros.
uint crcWord(uint prefix, Address data, int offset) {
    const uint word = swapBytes(loadUnaligned(data, max(offset, 0)));
    return offset >= 0 ? word : offset > -8 ? uint(pack64(uvec2(word, prefix)) >> -8 * offset) : 0;
}

// The CRC of the word `prefix` and then the data. Every invocation must call it, once, and gets the result.
uint crcTogether(Address tablesAddress, uint prefix, Address data, uint size) {
    CrcTablesView view = CrcTablesView(tablesAddress);
    const uint lane = gl_LocalInvocationIndex;
    if (lane == 0) crcSum = 0;
    barrier();

    // Leading zeros change nothing, so the data is padded at its front to whole rounds.
    const uint roundBytes = 4 * crcLanes;
    uint remainder = 0;
    for (int offset = int(4 * lane) - 4 - int(-(size + 4) % roundBytes); offset < int(size);
         offset += int(roundBytes)) {
        remainder = view.tables.skip[0][remainder & 255] ^ view.tables.skip[1][remainder >> 8 & 255] ^
                    view.tables.skip[2][remainder >> 16 & 255] ^ view.tables.skip[3][remainder >> 24] ^
                    crcWord(prefix, data, offset);
    }
    atomicXor(crcSum, crcMultiply(remainder, view.tables.weight[lane]));
    barrier();
    return crcSum;
}
