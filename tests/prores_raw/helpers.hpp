#pragma once

#include <cstring>

#include "prores_raw/generator.hpp"
#include "support/support.hpp"

namespace vulcine::test::raw {

constexpr const char* mosaicLayout = "bayer_rggb16le";

template <class Sample>
std::vector<Sample> samplesIn(std::span<const uint8_t> bytes) {
    std::vector<Sample> samples(bytes.size() / sizeof(Sample));
    std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(Sample));
    return samples;
}

/// 0, 1 or 2 for red, green or blue.
inline size_t colorAt(uint32_t pattern, uint32_t x, uint32_t y) {
    return (x + pattern) % 2 + (y + pattern / 2) % 2;
}

/// What the header's camera records of light that is the same everywhere, in linear BT.709.
Mosaic flatMosaic(const Header& header, const std::array<double, 3>& light);

/// Streams from empty to full, with levels and runs of every size. `loudest` bounds the levels.
std::vector<Tile> randomTiles(const Header& header, uint32_t seed, int loudest = 300);

/// Salvages, so that damage is in the frames.
std::vector<Frame> decode(const std::vector<Data>& frames);
Mosaic samplesOf(const Frame& frame);

/// Whether each sample is the linear value of a code within `tolerance` of the given one.
testing::AssertionResult hasCodes(const Mosaic& mosaic, const Header& header,
                                  const std::vector<double>& codes, double tolerance);

}  // namespace vulcine::test::raw
