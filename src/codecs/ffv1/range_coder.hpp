#pragma once

// The range coder of RFC 9043, 3.8.1, for headers. Samples are coded in shaders.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace vulcine::ffv1 {

/// 3.8.1.4
struct Transitions {
    std::array<uint8_t, 256> afterOne;

    bool operator==(const Transitions&) const = default;
    uint8_t next(uint8_t state, bool bit) const { return bit ? afterOne[state] : -afterOne[-state & 255]; }
};

extern const Transitions defaultTransitions;      ///< 3.8.1.5
extern const Transitions alternativeTransitions;  ///< 3.8.1.6

/// One context, in the order of the slots in ffv1.h.
struct States : std::array<uint8_t, 32> {
    States() : array() { fill(128); }
};

class RangeDecoder {
public:
    /// Reads zeros past the end. The arguments must outlive the decoder. Throws DataError, as do the rest.
    explicit RangeDecoder(std::span<const uint8_t> bytes,
                          const Transitions& transitions = defaultTransitions);

    bool readBit(uint8_t& state);
    uint32_t readUnsigned(States& states) { return readSymbol(states, false); }
    int32_t readSigned(States& states) { return readSymbol(states, true); }

    uint32_t low() const { return low_; }
    uint32_t range() const { return range_; }
    uint32_t position() const { return position_; }

private:
    int32_t readSymbol(States& states, bool isSigned);
    void shiftInByte();

    std::span<const uint8_t> bytes_;
    const Transitions* transitions_;
    uint32_t low_ = 0;
    uint32_t range_ = 0xFF00;
    uint32_t position_ = 0;
};

/// Uses the default transitions.
class RangeEncoder {
public:
    void writeBit(uint8_t& state, bool bit);
    void writeUnsigned(States& states, uint32_t value) {
        writeSymbol(states, static_cast<int32_t>(value), false);
    }
    void writeSigned(States& states, int32_t value) { writeSymbol(states, value, true); }

    /// The stream so far. It holds all of Low, so it decodes the same whatever follows it.
    const std::vector<uint8_t>& bytes() const { return bytes_; }

private:
    void writeSymbol(States& states, int32_t value, bool isSigned);
    void addToLow(uint32_t amount);

    std::vector<uint8_t> bytes_{0, 0};  ///< Low is the last two.
    uint32_t range_ = 0xFF00;
};

}  // namespace vulcine::ffv1
