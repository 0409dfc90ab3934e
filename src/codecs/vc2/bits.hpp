#pragma once

// Annex A: the codes of headers.

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "vulcine/error.hpp"

namespace vulcine::vc2 {

/// Throws DataError past the end.
class HeaderReader {
public:
    explicit HeaderReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

    bool flag() {
        if (bit_ / 8 >= bytes_.size()) throw DataError("a header is cut off");
        const size_t bit = bit_++;
        return (bytes_[bit / 8] >> (7 - bit % 8) & 1) != 0;
    }

    uint32_t literal(uint32_t bytes) {
        uint32_t value = 0;
        for (uint32_t i = 0; i < 8 * bytes; ++i) value = 2 * value + flag();
        return value;
    }

    uint32_t number() {
        uint64_t value = 1;
        while (!flag()) {
            value = 2 * value + flag();
            if (value - 1 > UINT32_MAX) throw DataError("a number in a header is over 32 bits");
        }
        return value - 1;
    }

    size_t bytesRead() const { return (bit_ + 7) / 8; }

private:
    std::span<const uint8_t> bytes_;
    size_t bit_ = 0;
};

class HeaderWriter {
public:
    /// Returns the value, since fields often follow only a flag that is set.
    bool flag(bool value) {
        if (bit_ % 8 == 0) bytes_.push_back(0);
        bytes_.back() |= static_cast<uint8_t>(value) << (7 - bit_++ % 8);
        return value;
    }

    void literal(uint32_t bytes, uint32_t value) {
        for (uint32_t bit = 8 * bytes; bit-- > 0;) flag((value >> bit & 1) != 0);
    }

    void number(uint32_t value) {
        const uint64_t coded = uint64_t{value} + 1;
        for (auto bit = std::bit_width(coded) - 1; bit-- > 0;) {
            flag(false);
            flag((coded >> bit & 1) != 0);
        }
        flag(true);
    }

    /// Sets a flag, and gives the numbers that it announces.
    void custom(std::initializer_list<uint32_t> values) {
        flag(true);
        for (const uint32_t value : values) number(value);
    }

    const std::vector<uint8_t>& bytes() const { return bytes_; }

private:
    std::vector<uint8_t> bytes_;
    size_t bit_ = 0;
};

}  // namespace vulcine::vc2
