#include <numeric>

#include "prores_raw/helpers.hpp"

namespace vulcine::test::raw {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

/// In codes of 16 bits.
constexpr double accuracy = 2;
constexpr std::array<uint16_t, 8> straightCurve{0, 8192, 16384, 24576, 32768, 40960, 49152, 57344};

void expectDecodes(const Header& header, const std::vector<Tile>& tiles, const Style& style = {},
                   double tolerance = accuracy) {
    const Frame frame = decode({writeFrame(header, tiles, style)}).at(0);
    EXPECT_THAT(frame.damage, IsEmpty());
    EXPECT_TRUE(hasCodes(samplesOf(frame), header, exactCodes(header, tiles), tolerance));
}

TEST(ProResRaw, GeneratorWritesTheBitsThatTheDescriptionGives) {
    Tile tile{.squares = 1, .scale = 7};
    tile.streams.fill(std::vector<int>(64));
    tile.streams[0][0] = -3;  // 1 000000000101
    tile.streams[0][1] = 2;   // A count of one, 1 01; the level, 1 1; its sign, 0.
    tile.streams[0][4] = -1;  // Two zeros, 01; the level, 1 0; its sign, 1.
    EXPECT_THAT(writeTile(tile),
                ElementsAre(0x40, 7, 0, 3, 0, 2, 0, 2, 0x80, 0x2D, 0xCD, 0x80, 0, 0x80, 0, 0x80, 0));
}

TEST(ProResRaw, DecodesEveryTileWidthAndPattern) {
    for (uint32_t log2 = 0; log2 <= 4; ++log2) {
        for (uint32_t pattern = 0; pattern < 4; ++pattern) {
            SCOPED_TRACE(testing::Message() << log2 << " " << pattern);
            // 31 squares end a row with a tile of every width.
            const Header header{.width = 490, .height = 34, .pattern = pattern, .log2TileSquares = log2};
            expectDecodes(header, randomTiles(header, 4 * log2 + pattern),
                          {pattern % 2 == 0, pattern / 2 * 9});
        }
    }
}

TEST(ProResRaw, DecodesAnySize) {
    for (const auto& [width, height] : {std::pair{2U, 2U}, {16, 16}, {18, 46}, {256, 14}, {1034, 16}}) {
        const Header header{.width = width, .height = height};
        expectDecodes(header, randomTiles(header, width));
    }
}

TEST(ProResRaw, FollowsTheWeightsAndCurveOfVersion1) {
    Header header{.width = 400, .height = 64, .version = 1, .pattern = 3, .log2TileSquares = 4};
    std::iota(header.weights.emplace().begin(), header.weights->end(), 1);
    for (const auto& curve : {straightCurve, {100, 300, 900, 2500, 9000, 9000, 30000, 60000}}) {
        header.curve = curve;
        expectDecodes(header, randomTiles(header, 1, 8));
    }
}

TEST(ProResRaw, FlatBlocksAreExactAndSaturate) {
    const Header header{.width = 128, .height = 16, .curve = straightCurve};
    std::vector<Tile> tiles = blankTiles(header);
    std::ranges::copy(std::array{-32768, -32767, -1, 0, 1, 12345, 32766, 32767}, tiles[0].streams[0].begin());
    expectDecodes(header, tiles, {}, 0.01);
    tiles[0].scale = 255;
    expectDecodes(header, tiles, {}, 0.01);
}

TEST(ProResRaw, KeepsTheHarshestPicture) {
    const Header header{.width = 128, .height = 64, .curve = straightCurve};
    std::mt19937 random(1);
    Mosaic mosaic(size_t{header.width} * header.height);
    for (size_t i = 0; i < mosaic.size(); ++i) {
        const std::array bright{random() % 2 == 0, i % 4 < 2, i % 16 < 2, (i + 2) % 8 < 4};
        mosaic[i] = bright.at(i / header.width / 16) ? 65535 : 0;
    }
    for (const uint32_t scale : {1, 200}) expectDecodes(header, quantize(header, mosaic, scale), {}, 8);
}

TEST(ProResRaw, FramesOfABatchMayDifferInCodingAndColour) {
    const Header usual{.width = 208, .height = 32};
    std::vector<Header> headers(70, usual);
    headers[1].log2TileSquares = 0;
    headers[2].curve = straightCurve;
    headers[3].redBalance = 2.25F;
    std::vector<Data> packets;
    packets.reserve(headers.size());
    for (const Header& header : headers)
        packets.push_back(writeFrame(header, randomTiles(header, packets.size())));
    const std::vector<Frame> frames = decode(packets);
    ASSERT_EQ(frames.size(), headers.size());
    for (uint32_t i = 0; i < frames.size(); ++i) {
        EXPECT_TRUE(hasCodes(samplesOf(frames[i]), headers[i],
                             exactCodes(headers[i], randomTiles(headers[i], i)), accuracy));
    }
    EXPECT_THAT(frames[1].tags, IsEmpty());
    EXPECT_THAT(frames[3].tags, ElementsAre(Pair("SENSOR_WHITE_BALANCE", "2.25 1 1.5")));
    EXPECT_THAT(frames[4].tags, IsEmpty());
}

class ProResRawDamage : public testing::Test {
protected:
    /// Where a tile starts in the packet.
    size_t startOf(size_t tile) const {
        size_t start = packet.size();
        for (size_t i = tile; i < tiles.size(); ++i) start -= writeTile(tiles[i]).size();
        return start;
    }

    /// Decodes a changed packet between sound ones. Only the tiles that it reports may differ.
    Words faultsOf(const Data& changed) const {
        const std::vector<Frame> frames = decode({packet, changed, packet});
        const Mosaic sound = samplesOf(frames.at(0));
        EXPECT_EQ(samplesOf(frames.at(2)), sound);
        Mosaic samples = samplesOf(frames[1]);
        Words faults;
        for (const Damage& damage : frames[1].damage) {
            faults.push_back(damage.text());
            if (!damage.slice) return faults;
            const Tile& tile = tiles.at(*damage.slice);
            for (size_t y = tile.y; y < tile.y + 16; ++y) {
                const size_t start = y * header.width + tile.x;
                std::copy_n(&sound[start], 16 * tile.squares, &samples[start]);
            }
        }
        EXPECT_EQ(samples, sound);
        return faults;
    }

    Words faultsWith(size_t offset, const Data& bytes) const {
        Data changed = packet;
        std::ranges::copy(bytes, changed.begin() + offset);
        return faultsOf(changed);
    }

    static Mosaic noise(const Header& header) {
        return samplesIn<uint16_t>(
            makePicture(header.width, header.height, pixelFormatOf("gray16"), Content::Noise, 1));
    }

    const Header header{.width = 272, .height = 48};
    const std::vector<Tile> tiles = quantize(header, noise(header), 100);
    const Data packet = writeFrame(header, tiles);
};

TEST_F(ProResRawDamage, ATileIsReportedByPositionAndHarmsNoOther) {
    const std::string badHeader = "slice 4: the tile at 128,16 has an invalid header";
    EXPECT_THAT(faultsWith(startOf(4), {0x38}), ElementsAre(badHeader));
    EXPECT_THAT(faultsWith(startOf(4) + 1, {0}), ElementsAre(badHeader));
    EXPECT_THAT(faultsWith(startOf(4) + 4, {0xFF, 0xFF}), ElementsAre(badHeader));
    for (const uint8_t filler : {0x00, 0xFF}) {
        EXPECT_THAT(faultsWith(startOf(3) + 40, Data(100, filler)),
                    ElementsAre("slice 3: the tile at 0,16 has invalid codes"));
    }
    EXPECT_THAT(faultsWith(startOf(8) - 50, Data(50)),
                ElementsAre("slice 7: the tile at 128,32 has invalid codes"));
}

TEST_F(ProResRawDamage, AFrameThatIsCutShortKeepsItsWholeTiles) {
    EXPECT_THAT(faultsOf({packet.begin(), packet.begin() + startOf(8) - 1}),
                ElementsAre("slice 7: the tile at 128,32 lies past the frame's end",
                            "slice 8: the tile at 256,32 lies past the frame's end"));
    for (const size_t size : {size_t{3}, size_t{40}, startOf(0) - 1}) {
        EXPECT_THAT(faultsOf({packet.begin(), packet.begin() + size}), ElementsAre(HasSubstr("cut short")));
    }
}

TEST_F(ProResRawDamage, ConcealmentKeepsTheColoursApart) {
    const Data flat = writeFrame(header, quantize(header, flatMosaic(header, {0.5, 0.2, 0.1}), 1));
    std::vector<Tile> spoilt = quantize(header, flatMosaic(header, {0.5, 0.2, 0.1}), 1);
    spoilt[0].scale = spoilt[4].scale = spoilt[7].scale = 0;
    const std::vector<Frame> frames = decode({flat, writeFrame(header, spoilt)});
    EXPECT_EQ(frames.at(1).damage.size(), 3);
    EXPECT_EQ(samplesOf(frames[1]), samplesOf(frames[0]));
}

TEST_F(ProResRawDamage, AHeaderThatCannotBeFollowedLosesTheFrame) {
    EXPECT_THAT(faultsWith(4, {'i', 'c', 'p', 'f'}), ElementsAre(HasSubstr("not a ProRes RAW frame")));
    EXPECT_THAT(faultsWith(11, {2}), ElementsAre(HasSubstr("version 2")));
    EXPECT_THAT(faultsWith(17, {0x11}), ElementsAre(HasSubstr("273x48")));
    EXPECT_THAT(faultsWith(19, {32}), ElementsAre(HasSubstr("changes from 272x48")));
    EXPECT_THAT(faultsWith(20, {8}), ElementsAre(HasSubstr("pattern or crop changes")));
    EXPECT_THAT(faultsWith(25, {3}), ElementsAre(HasSubstr("pattern or crop changes")));
    EXPECT_THAT(faultsWith(28, {0x7F, 0xC0}), ElementsAre(HasSubstr("SENSOR_WHITE_BALANCE cannot be 'nan")));
    EXPECT_THAT(faultsWith(79, {5 << 1}), ElementsAre(HasSubstr("wider")));
}

TEST_F(ProResRawDamage, RandomChangesStayInTheirFrame) {
    std::mt19937 random(1);
    std::vector<Data> packets(301, packet);
    for (size_t i = 1; i < packets.size(); i += 2) {
        for (uint32_t changes = 1 << random() % 10; changes > 0; --changes) {
            packets[i][i % 3 == 0 ? 76 + random() % 40 : 80 + random() % (packet.size() - 80)] = random();
        }
    }
    const std::vector<Frame> frames = decode(packets);
    ASSERT_EQ(frames.size(), packets.size());
    std::vector<Mosaic> untouched;
    for (size_t i = 0; i < frames.size(); i += 2) untouched.push_back(samplesOf(frames[i]));
    EXPECT_THAT(untouched, Each(untouched[0]));
}

}  // namespace
}  // namespace vulcine::test::raw
