#include "codecs/apv/md5.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace vulcine::apv {
namespace {

static_assert(std::endian::native == std::endian::little);

using State = std::array<uint32_t, 4>;
using Block = std::array<uint32_t, 16>;

const std::array<uint32_t, 64> sines = []() noexcept {
    std::array<uint32_t, 64> table{};
    for (size_t step = 0; step < table.size(); ++step)
        table[step] = static_cast<uint32_t>(std::ldexp(std::fabs(std::sin(step + 1)), 32));
    return table;
}();

void absorb(State& state, const Block& block) {
    static constexpr int rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static constexpr uint32_t firstWords[4] = {0, 1, 5, 0};
    static constexpr uint32_t wordStrides[4] = {1, 5, 3, 7};
    auto [a, b, c, d] = state;
#pragma GCC unroll 64
    for (uint32_t step = 0; step < 64; ++step) {
        const uint32_t round = step / 16;
        const uint32_t mixed = round == 0   ? (b & c) | (~b & d)
                               : round == 1 ? (b & d) | (c & ~d)
                               : round == 2 ? b ^ c ^ d
                                            : c ^ (b | ~d);
        const uint32_t sum =
            a + sines[step] + block[(firstWords[round] + wordStrides[round] * step) % 16] + mixed;
        a = d;
        d = c;
        c = b;
        b += std::rotl(sum, rotations[round][step % 4]);
    }
    state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

}  // namespace

Md5 md5OfBlocks(std::span<const uint8_t> bytes) {
    State state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    Block block;
    for (size_t offset = 0; offset + sizeof block <= bytes.size(); offset += sizeof block) {
        std::memcpy(block.data(), &bytes[offset], sizeof block);
        absorb(state, block);
    }
    block = {0x80};
    const uint64_t bits = 8 * uint64_t{bytes.size()};
    std::memcpy(&block[14], &bits, sizeof bits);
    absorb(state, block);
    return std::bit_cast<Md5>(state);
}

}  // namespace vulcine::apv
