// Conversion between 16- and 32-bit floats.

#include <bit>
#include <cmath>
#include <cstring>

#include "support/support.hpp"

namespace vulcine::test {
namespace {

template <class To, class From>
std::vector<To> convertAll(const std::vector<From>& samples, const char* from, const char* to) {
    const auto height = static_cast<uint32_t>(samples.size() / 256);
    const Bytes bytes(samples.size() * sizeof(From));
    std::memcpy(bytes.data(), samples.data(), bytes.size());
    const Converter converter(device(), {.width = 256, .height = height, .format = pixelFormatOf(from)},
                              pixelFormatOf(to));
    const Bytes result =
        download(device(), converter.convert(upload(device(), bytes, 256, height, from)), to);
    std::vector<To> converted(samples.size());
    std::memcpy(converted.data(), result.data(), result.size());
    return converted;
}

/// By the definition in IEEE 754, for finite numbers.
float valueOf(uint32_t half) {
    const int exponent = static_cast<int>(half >> 10 & 31);
    const float magnitude =
        std::ldexp(static_cast<float>((half & 1023) + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
    return (half & 0x8000) != 0 ? -magnitude : magnitude;
}

TEST(Half, EveryOneWidensExactlyAndComesBack) {
    std::vector<uint16_t> halves;
    for (uint32_t bits = 0; bits < 65536; ++bits) halves.push_back(bits);
    const auto floats = convertAll<uint32_t>(halves, "grayf16le", "grayf32le");
    for (const uint16_t half : halves) {
        if ((half & 0x7C00) == 0x7C00) continue;
        ASSERT_EQ(floats[half], std::bit_cast<uint32_t>(valueOf(half))) << half;
    }
    EXPECT_EQ(floats[0xFC00], 0xFF800000);
    EXPECT_EQ(convertAll<uint16_t>(floats, "grayf32le", "grayf16le"), halves);
}

TEST(Half, NarrowingRoundsToNearestAndTiesToEven) {
    std::vector<float> floats;
    std::vector<uint16_t> expected;
    for (uint32_t half = 0; half < 0x7C00; ++half) {
        const float tie = (valueOf(half) + valueOf(half + 1)) / 2;
        floats.insert(floats.end(), {std::nextafter(tie, 0.0F), tie, std::nextafter(tie, 1e9F), 1e30F});
        for (const uint32_t bits : {half, half + half % 2, half + 1, 0x7C00U}) expected.push_back(bits);
    }
    EXPECT_EQ(convertAll<uint16_t>(floats, "grayf32le", "grayf16le"), expected);
}

TEST(Half, ScalesToAndFromIntegers) {
    std::vector<uint8_t> levels;
    for (uint32_t level = 0; level < 256; ++level) levels.push_back(level);
    const auto halves = convertAll<uint16_t>(levels, "gray", "grayf16le");
    EXPECT_EQ(halves.back(), 0x3C00);
    EXPECT_EQ(convertAll<uint8_t>(halves, "grayf16le", "gray"), levels);
}

TEST(Mosaic, IsNotMistakenForGrey) {
    const VideoInfo grey{.width = 4, .height = 4, .format = pixelFormatOf("gray16le")};
    EXPECT_THROW(Converter(device(), grey, pixelFormatOf("bayer_rggb16le")), UsageError);
}

}  // namespace
}  // namespace vulcine::test
