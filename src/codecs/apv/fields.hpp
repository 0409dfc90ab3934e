#pragma once

// The fixed-length fields of headers, most significant bit first.

#include <cstdint>
#include <span>
#include <vector>

#include "vulcine/error.hpp"

namespace vulcine::apv {

using ByteSpan = std::span<const uint8_t>;

class FieldReader {
public:
    explicit FieldReader(ByteSpan bytes) : bytes_(bytes) {}

    /// Up to 32 bits. Throws DataError past the end.
    uint32_t read(uint32_t bits) {
        const size_t end = position_ + bits;
        if (end > 8 * bytes_.size()) throw DataError("a header is cut short");
        uint64_t value = 0;
        for (size_t byte = position_ / 8; 8 * byte < end; ++byte) value = value << 8 | bytes_[byte];
        position_ = end;
        return value >> (-end % 8) & ((uint64_t{1} << bits) - 1);
    }

    /// From the next whole byte on.
    ByteSpan rest() const { return bytes_.subspan((position_ + 7) / 8); }

private:
    ByteSpan bytes_;
    size_t position_ = 0;
};

class FieldWriter {
public:
    void write(uint32_t bits, uint32_t value) {
        for (; bits > 0; --bits, ++position_) {
            if (position_ % 8 == 0) bytes_.push_back(0);
            bytes_.back() |= (value >> (bits - 1) & 1) << (7 - position_ % 8);
        }
    }

    void append(ByteSpan bytes) {
        for (const uint8_t byte : bytes) write(8, byte);
    }

    /// Zeros fill the last.
    const std::vector<uint8_t>& bytes() const { return bytes_; }

private:
    std::vector<uint8_t> bytes_;
    size_t position_ = 0;
};

}  // namespace vulcine::apv
