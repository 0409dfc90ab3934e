// Moving bytes that start at any address.

// The four bytes at `data + offset`, in memory's order. It touches up to four bytes more.
uint loadUnaligned(Address data, uint offset) {
    const uint start = (uint(data) & 3) + offset;
    Words words = Words(data & ~3ul);
    return uint(pack64(uvec2(words.at[start / 4], words.at[start / 4 + 1])) >> 8 * (start % 4));
}

// The invocations of a workgroup copy `size` bytes together, and write nothing beside them.
void copyTogether(Address from, Address to, uint size) {
    const uint head = min(-uint(to) & 3, size);
    const uint words = (size - head) / 4;
    const uint lane = gl_LocalInvocationIndex;
    for (uint word = lane; word < words; word += gl_WorkGroupSize.x) {
        Words(to + head).at[word] = loadUnaligned(from, head + 4 * word);
    }
    const uint edge = lane < head ? lane : lane + 4 * words;
    if (edge < size) Bytes(to).at[edge] = Bytes(from).at[edge];
}
