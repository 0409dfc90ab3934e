#include "kernels/crc.hpp"

#include <array>

namespace vulcine {

// The polynomial's low 32 bits are also the remainder of x^32.
uint32_t crc32(std::span<const uint8_t> bytes, uint32_t prefix) {
    static const auto table = [] {
        std::array<uint32_t, 256> products{};
        for (uint32_t byte = 0; byte < products.size(); ++byte)
            products[byte] = crcMultiply(byte, crcPolynomial);
        return products;
    }();
    uint32_t remainder = crcMultiply(prefix, crcPolynomial);
    for (const uint8_t byte : bytes) remainder = remainder << 8 ^ table[remainder >> 24 ^ byte];
    return remainder;
}

const CrcTables& crcTables() {
    static const CrcTables tables = [] {
        CrcTables made{};
        uint32_t power = 1;
        for (uint32_t lane = crcLanes; lane-- > 0;)
            made.weight[lane] = power = crcMultiply(power, crcPolynomial);
        for (uint32_t index = 0; index < 4; ++index) {
            for (uint32_t byte = 0; byte < 256; ++byte)
                made.skip[index][byte] = crcMultiply(byte << 8 * index, power);
        }
        return made;
    }();
    return tables;
}

}  // namespace vulcine
