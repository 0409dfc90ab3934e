#include "codecs/ffv1/range_coder.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "codecs/ffv1/ffv1.h"
#include "vulcine/error.hpp"

namespace vulcine::ffv1 {

const Transitions defaultTransitions{
    {0,   0,   0,   0,   0,   0,   0,   0,   20,  21,  22,  23,  24,  25,  26,  27,  28,  29,  30,  31,
     32,  33,  34,  35,  36,  37,  37,  38,  39,  40,  41,  42,  43,  44,  45,  46,  47,  48,  49,  50,
     51,  52,  53,  54,  55,  56,  56,  57,  58,  59,  60,  61,  62,  63,  64,  65,  66,  67,  68,  69,
     70,  71,  72,  73,  74,  75,  75,  76,  77,  78,  79,  80,  81,  82,  83,  84,  85,  86,  87,  88,
     89,  90,  91,  92,  93,  94,  94,  95,  96,  97,  98,  99,  100, 101, 102, 103, 104, 105, 106, 107,
     108, 109, 110, 111, 112, 113, 114, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 126,
     127, 128, 129, 130, 131, 132, 133, 133, 134, 135, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145,
     146, 147, 148, 149, 150, 151, 152, 152, 153, 154, 155, 156, 157, 158, 159, 160, 161, 162, 163, 164,
     165, 166, 167, 168, 169, 170, 171, 171, 172, 173, 174, 175, 176, 177, 178, 179, 180, 181, 182, 183,
     184, 185, 186, 187, 188, 189, 190, 190, 191, 192, 194, 194, 195, 196, 197, 198, 199, 200, 201, 202,
     202, 204, 205, 206, 207, 208, 209, 209, 210, 211, 212, 213, 215, 215, 216, 217, 218, 219, 220, 220,
     222, 223, 224, 225, 226, 227, 227, 229, 229, 230, 231, 232, 234, 234, 235, 236, 237, 238, 239, 240,
     241, 242, 243, 244, 245, 246, 247, 248, 248, 0,   0,   0,   0,   0,   0,   0}};

const Transitions alternativeTransitions{
    {0,   10,  10,  10,  10,  16,  16,  16,  28,  16,  16,  29,  42,  49,  20,  49,  59,  25,  26,  26,
     27,  31,  33,  33,  33,  34,  34,  37,  67,  38,  39,  39,  40,  40,  41,  79,  43,  44,  45,  45,
     48,  48,  64,  50,  51,  52,  88,  52,  53,  74,  55,  57,  58,  58,  74,  60,  101, 61,  62,  84,
     66,  66,  68,  69,  87,  82,  71,  97,  73,  73,  82,  75,  111, 77,  94,  78,  87,  81,  83,  97,
     85,  83,  94,  86,  99,  89,  90,  99,  111, 92,  93,  134, 95,  98,  105, 98,  105, 110, 102, 108,
     102, 118, 103, 106, 106, 113, 109, 112, 114, 112, 116, 125, 115, 116, 117, 117, 126, 119, 125, 121,
     121, 123, 145, 124, 126, 131, 127, 129, 165, 130, 132, 138, 133, 135, 145, 136, 137, 139, 146, 141,
     143, 142, 144, 148, 147, 155, 151, 149, 151, 150, 152, 157, 153, 154, 156, 168, 158, 162, 161, 160,
     172, 163, 169, 164, 166, 184, 167, 170, 177, 174, 171, 173, 182, 176, 180, 178, 175, 189, 179, 181,
     186, 183, 192, 185, 200, 187, 191, 188, 190, 197, 193, 196, 197, 194, 195, 196, 198, 202, 199, 201,
     210, 203, 207, 204, 205, 206, 208, 214, 209, 211, 221, 212, 213, 215, 224, 216, 217, 218, 219, 220,
     222, 228, 223, 225, 226, 224, 227, 229, 240, 230, 231, 232, 233, 234, 235, 236, 238, 239, 237, 242,
     241, 243, 242, 244, 245, 246, 247, 248, 249, 250, 251, 252, 252, 253, 254, 255}};

RangeDecoder::RangeDecoder(std::span<const uint8_t> bytes, const Transitions& transitions)
    : bytes_(bytes), transitions_(&transitions) {
    shiftInByte();
    shiftInByte();
    if (low_ >= range_) throw DataError("its range-coded data starts with an impossible value");
}

void RangeDecoder::shiftInByte() {
    low_ = low_ << 8 | (position_ < bytes_.size() ? bytes_[position_] : 0);
    ++position_;
}

bool RangeDecoder::readBit(uint8_t& state) {
    const uint32_t ones = range_ * state >> 8;
    const uint32_t zeros = range_ - ones;
    const bool bit = low_ >= zeros;
    if (bit) low_ -= zeros;
    range_ = bit ? ones : zeros;
    state = transitions_->next(state, bit);
    if (range_ < 256) {
        range_ <<= 8;
        shiftInByte();
    }
    return bit;
}

int32_t RangeDecoder::readSymbol(States& states, bool isSigned) {
    if (readBit(states[zeroSlot])) return 0;
    uint32_t exponent = 0;
    while (readBit(states[exponentSlot(std::min(exponent, 9U))])) {
        if (++exponent > 30) throw DataError("a header holds an impossibly large number");
    }
    int32_t magnitude = 1;
    for (uint32_t index = exponent; index-- > 0;) {
        magnitude = 2 * magnitude + (readBit(states[mantissaSlot(std::min(index, 9U))]) ? 1 : 0);
    }
    return isSigned && readBit(states[signSlot(std::min(exponent, 10U))]) ? -magnitude : magnitude;
}

void RangeEncoder::addToLow(uint32_t amount) {
    for (size_t index = bytes_.size(); amount != 0 && index-- > 0; amount >>= 8) {
        amount += bytes_[index];
        bytes_[index] = amount & 255;
    }
}

void RangeEncoder::writeBit(uint8_t& state, bool bit) {
    const uint32_t ones = range_ * state >> 8;
    if (bit) addToLow(range_ - ones);
    range_ = bit ? ones : range_ - ones;
    state = defaultTransitions.next(state, bit);
    if (range_ < 256) {
        range_ <<= 8;
        bytes_.push_back(0);
    }
}

void RangeEncoder::writeSymbol(States& states, int32_t value, bool isSigned) {
    writeBit(states[zeroSlot], value == 0);
    if (value == 0) return;
    const uint32_t magnitude = std::abs(value);
    const uint32_t exponent = std::bit_width(magnitude) - 1;
    for (uint32_t index = 0; index <= exponent; ++index) {
        writeBit(states[exponentSlot(std::min(index, 9U))], index < exponent);
    }
    for (uint32_t index = exponent; index-- > 0;) {
        writeBit(states[mantissaSlot(std::min(index, 9U))], (magnitude >> index & 1) != 0);
    }
    if (isSigned) writeBit(states[signSlot(std::min(exponent, 10U))], value < 0);
}

}  // namespace vulcine::ffv1
