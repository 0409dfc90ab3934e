#include "prores_raw/helpers.hpp"

#include <cmath>
#include <numeric>

#include "picture/color.hpp"

namespace vulcine::test::raw {

Mosaic flatMosaic(const Header& header, const std::array<double, 3>& light) {
    constexpr Matrix bt709ToXyz{
        {{0.412391, 0.357584, 0.180481}, {0.212639, 0.715169, 0.072192}, {0.019331, 0.119195, 0.950532}}};
    Matrix toXyz{};
    for (size_t i = 0; i < 9; ++i) toXyz[i / 3][i % 3] = header.toXyz[i];
    const Matrix toCamera = product(inverted(toXyz), bt709ToXyz);
    const std::array<double, 3> balance{header.redBalance, 1, header.blueBalance};
    Mosaic mosaic(size_t{header.width} * header.height);
    for (size_t i = 0; i < mosaic.size(); ++i) {
        const size_t color = colorAt(header.pattern, i % header.width, i / header.width);
        const double value = std::inner_product(light.begin(), light.end(), toCamera[color].begin(), 0.0);
        mosaic[i] =
            std::lround(256 + std::min(value / header.gain / balance[color], 1.0) * (header.white - 256));
    }
    return mosaic;
}

std::vector<Tile> randomTiles(const Header& header, uint32_t seed, int loudest) {
    std::mt19937 random(seed);
    const auto share = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    std::vector<Tile> tiles = blankTiles(header);
    for (Tile& tile : tiles) {
        tile.scale = 1 + random() % 3;
        for (std::vector<int>& stream : tile.streams) {
            const double density = std::array{0.0, 0.01, 0.1, 0.5, 0.9, 1.0}.at(random() % 6);
            const double ceiling = std::pow(loudest, share());
            const auto level = [&] {
                return static_cast<int>(std::pow(ceiling + 1, share())) * (random() % 2 == 0 ? 1 : -1);
            };
            int dc = static_cast<int>(random() % 16001) - 8000;
            for (size_t i = 0; i < stream.size(); ++i) {
                const int value = share() < density ? level() : 0;
                stream[i] = i < tile.squares ? dc += value : value;
            }
        }
    }
    return tiles;
}

std::vector<Frame> decode(const std::vector<Data>& frames) {
    std::vector<Packet> packets;
    packets.reserve(frames.size());
    for (const Data& frame : frames) packets.push_back({toBytes(frame)});
    Decoder decoder(device(), {.codec = "prores_raw"}, {.salvage = true});
    return decodeAll(decoder, packets);
}

Mosaic samplesOf(const Frame& frame) {
    return samplesIn<uint16_t>(download(device(), frame, mosaicLayout));
}

testing::AssertionResult hasCodes(const Mosaic& mosaic, const Header& header,
                                  const std::vector<double>& codes, double tolerance) {
    if (mosaic.size() != codes.size()) return testing::AssertionFailure() << mosaic.size() << " samples";
    for (size_t i = 0; i < codes.size(); ++i) {
        if (mosaic[i] < header.linear(codes[i] - tolerance) - 0.5 ||
            mosaic[i] > header.linear(codes[i] + tolerance) + 0.5) {
            return testing::AssertionFailure()
                   << "the sample at " << i % header.width << "," << i / header.width << " is " << mosaic[i]
                   << ", not " << header.linear(codes[i]);
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace vulcine::test::raw
