#pragma once

// The header of a DPX file (SMPTE ST 268).

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vulcine::dpx {

/// A field that is not set has all its bits set. As a float that is a NaN.
constexpr uint8_t undefined8 = 0xff;
constexpr uint16_t undefined16 = 0xffff;
constexpr uint32_t undefined32 = 0xffffffff;
constexpr float undefinedFloat = std::bit_cast<float>(undefined32);

constexpr uint32_t genericHeaderSize = 1664;
constexpr uint32_t fullHeaderSize = 2048;

/// Values of `Header::packing`.
constexpr uint16_t packed = 0;
constexpr uint16_t filledA = 1;  ///< Padding in the low bits.
constexpr uint16_t filledB = 2;  ///< Padding in the high bits.

/// The fields that Vulcine reads or writes. Those of an image element are the first one's.
struct Header {
    bool bigEndian = true;

    // File information
    uint32_t imageOffset = fullHeaderSize;
    std::string version = "V2.0";
    uint32_t fileSize = undefined32;
    uint32_t dittoKey = 1;
    uint32_t genericSize = genericHeaderSize;
    uint32_t industrySize = fullHeaderSize - genericHeaderSize;
    uint32_t userSize = 0;
    std::string creator;
    uint32_t encryptionKey = undefined32;
    uint8_t datumDirection = 0;  ///< Only in version `V2.0HDR`: 1 when a word's first datum is its highest.

    // Image information
    uint16_t orientation = 0;
    uint16_t elementCount = 1;
    uint32_t pixelsPerLine = 0;
    uint32_t lineCount = 0;
    uint32_t dataSign = 0;
    uint32_t lowCode = undefined32;
    float lowQuantity = undefinedFloat;
    uint32_t highCode = undefined32;
    float highQuantity = undefinedFloat;
    uint8_t descriptor = undefined8;
    uint8_t transfer = undefined8;
    uint8_t colorimetric = undefined8;
    uint8_t depth = 0;
    uint16_t packing = packed;
    uint16_t encoding = 0;
    uint32_t elementOffset = fullHeaderSize;
    uint32_t linePadding = 0;
    uint32_t imagePadding = 0;
    uint8_t secondDescriptor = undefined8;  ///< That of the second element.

    // Image source information
    std::string inputDevice;
    uint32_t aspectHorizontal = undefined32;
    uint32_t aspectVertical = undefined32;

    // Film and television information
    float filmRate = undefinedFloat;
    uint32_t timecode = undefined32;
    uint8_t interlace = undefined8;
    uint8_t fieldNumber = undefined8;
    float televisionRate = undefinedFloat;
    float blackLevel = undefinedFloat;
    float whiteLevel = undefinedFloat;
};

/// Fields that lie where the picture has already begun stay undefined. Throws DataError for a file that
/// is not DPX or ends within its header.
Header readHeader(std::span<const uint8_t> file);

/// `fullHeaderSize` bytes.
std::vector<uint8_t> writeHeader(const Header& header);

}  // namespace vulcine::dpx
