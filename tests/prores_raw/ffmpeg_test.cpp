// FFmpeg's decoders check the generator, on which the other tests rest, and Vulcine's decoder directly.

#include "prores_raw/helpers.hpp"

namespace vulcine::test::raw {
namespace {

class ProResRawPeer : public testing::TestWithParam<uint8_t> {
protected:
    static constexpr uint32_t scale = 2;

    void SetUp() override {
        if (run({program, "-h", "decoder=prores_raw"}).out.find("Decoder prores_raw") == std::string::npos) {
            GTEST_SKIP() << "no FFmpeg that decodes ProRes RAW";
        }
        if (header.version == 1) {
            header.log2TileSquares = 4;
            header.curve = {0, 700, 1500, 3000, 7000, 15000, 28000, 45000};
            std::ranges::generate(header.weights.emplace(), [i = 0]() mutable { return 1 + i++ % 3; });
        }
        tiles = randomTiles(header, 1);
        for (Tile& tile : tiles) tile.scale = scale;
        // FFmpeg 9 reads a stray level from a stream that stops with its last one.
        packet = writeFrame(header, tiles, {.closesRuns = true});
        writeMovie(folder / "clip.mov", header, {packet}, header.version == 0 ? "aprn" : "aprh");
    }

    Outcome decodeWith(const Words& before, const Words& after = {}) const {
        return run(Words{program, "-v", "error"} + before + Words{"-i", folder / "clip.mov"} + after +
                   Words{"-f", "rawvideo", folder / "peer.raw", "-y"});
    }

    Mosaic peerSamples() const { return samplesIn<uint16_t>(readFile(folder / "peer.raw")); }

    const std::string program = ffmpegs().back();
    const TempDir folder;
    Header header{.width = 490, .height = 96, .version = GetParam()};
    std::vector<Tile> tiles;
    Data packet;
};

// This decoder works in 12 bits, and adds a step of the quantiser to each DC.
TEST_P(ProResRawPeer, AgreesWithFfmpegOnTheCpu) {
    std::vector<double> codes = exactCodes(header, tiles);
    for (double& code : codes) code += scale - 16.0;
    for (const Words& flags : {Words{}, Words{"-cpuflags", "0"}}) {
        ASSERT_EQ(decodeWith(flags).status, 0);
        EXPECT_TRUE(hasCodes(peerSamples(), header, codes, 40));
    }
}

TEST_P(ProResRawPeer, AgreesWithFfmpegOnVulkan) {
    const Outcome outcome =
        decodeWith({"-init_hw_device", "vulkan=vk", "-hwaccel", "vulkan", "-hwaccel_output_format", "vulkan"},
                   {"-vf", "hwdownload,format=bayer_rggb16le"});
    if (outcome.status != 0) GTEST_SKIP() << "FFmpeg cannot decode ProRes RAW on this Vulkan device";
    const Mosaic theirs = peerSamples();
    EXPECT_TRUE(hasCodes(theirs, header, exactCodes(header, tiles), 1));
    const auto isNear = [](uint16_t a, uint16_t b) { return std::abs(a - b) <= 8; };
    EXPECT_TRUE(std::ranges::equal(samplesOf(decode({packet}).at(0)), theirs, isNear));
}

INSTANTIATE_TEST_SUITE_P(Versions, ProResRawPeer, testing::Values(0, 1));

}  // namespace
}  // namespace vulcine::test::raw
