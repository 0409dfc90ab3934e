#include "cli/program.hpp"
#include "codecs/tiff/directory.hpp"
#include "prores_raw/helpers.hpp"

namespace vulcine::test::raw {
namespace {

constexpr std::array<double, 3> orange{0.45, 0.18, 0.05};

class ProResRawCli : public Cli {
protected:
    /// A frame of one colour for each header.
    static void writeOrangeClip(const std::vector<Header>& headers) {
        std::vector<Data> frames;
        frames.reserve(headers.size());
        for (const Header& header : headers) {
            frames.push_back(writeFrame(header, quantize(header, flatMosaic(header, orange), 1)));
        }
        writeMovie("clip.mov", headers[0], frames);
    }

    static std::vector<uint32_t> tagOf(const fs::path& file, uint16_t tag) {
        return tiff::Directory(readFile(file)).numbers(static_cast<tiff::Tag>(tag));
    }

    const Header camera{.width = 64, .height = 48};
};

TEST_F(ProResRawCli, KeepsMosaicAndMetadataThroughFfv1) {
    Header header = camera;
    header.pattern = 3;
    header.crop = {1, 2, 3, 4};
    const Data frame = writeFrame(header, randomTiles(header, 1));
    writeMovie("clip.mov", header, {frame}, "aprn");
    const std::string probed = vulcine("probe clip.mov --json").out;
    EXPECT_EQ(jsonAt(probed, "/video/codec"), "prores_raw");
    EXPECT_EQ(jsonAt(probed, "/video/details/profile"), "RAW");
    for (const auto& [name, value] : {std::pair{"PATTERN", "BGGR"},
                                      {"CROP", "1 2 3 4"},
                                      {"LEVELS", "256 65279"},
                                      {"WHITE_BALANCE", "2 1 1.5"},
                                      {"TO_XYZ", "0.66 0.2 0.0905 0.26 0.84 -0.1 0.03 -0.2 1.2591"},
                                      {"GAIN", "4"},
                                      {"KELVINS", "5600"},
                                      {"CODING_CURVE", "0 512 1024 2048 4096 8192 16384 32768 65536"}}) {
        EXPECT_EQ(jsonAt(probed, std::string("/video/tags/SENSOR_") + name), value);
    }

    ASSERT_TRUE(ended(vulcine("convert clip.mov kept.mkv --no-fallback"), 0, {"the mosaic is BGGR"}));
    EXPECT_EQ(jsonAt(vulcine("probe kept.mkv --json").out, "/video/tags"), jsonAt(probed, "/video/tags"));
    ASSERT_TRUE(ended(vulcine("convert clip.mov direct.dng"), 0));
    ASSERT_TRUE(ended(vulcine("convert kept.mkv later.dng"), 0));
    const Data dng = readFile("later.dng");
    EXPECT_TRUE(sameBytes(dng, readFile("direct.dng")));
    EXPECT_EQ(samplesIn<uint16_t>(std::span(dng).subspan(tagOf("later.dng", 273).at(0))),
              samplesOf(decode({frame}).at(0)));
    EXPECT_THAT(tagOf("later.dng", 50719), ElementsAre(1, 3));
    EXPECT_THAT(tagOf("later.dng", 50720), ElementsAre(61, 41));
}

TEST_F(ProResRawCli, LibRawDevelopsEachDngToTheScenesColour) {
    if (run({"sh", "-c", "command -v dcraw_emu"}).status != 0)
        GTEST_SKIP() << "LibRaw's dcraw_emu is not installed";
    for (const uint32_t pattern : {1, 3}) {
        std::vector<Header> headers(2, camera);
        headers[0].pattern = headers[1].pattern = pattern;
        headers[1].white = 50000;
        headers[1].redBalance = 1.3F;
        headers[1].toXyz = {0.55F, 0.3F, 0.1005F, 0.2F, 0.9F, -0.1F, 0, -0.1F, 1.1891F};
        writeOrangeClip(headers);
        const Outcome outcome = vulcine("convert clip.mov out/%06d.dng -y --no-fallback");
        ASSERT_TRUE(ended(outcome, 0));
        EXPECT_THAT(outcome.err, Not(HasSubstr("note")));
        for (const std::string file : {"out/000000.dng", "out/000001.dng"}) {
            // Linear sRGB with the camera's white balance and matrix. LibRaw leaves out the gain.
            ASSERT_TRUE(ended(run({"dcraw_emu", "-4", "-w", "+M", "-c", "0", "-o", "1", file}), 0));
            const Mosaic rgb = samplesIn<uint16_t>(pixels(file + ".ppm", "rgb48le"));
            for (size_t i = 0; i < 3; ++i) {
                EXPECT_NEAR(rgb.at(3 * (24 * 64 + 32) + i) / 65535.0 * camera.gain, orange[i], 0.002) << file;
            }
        }
    }
}

TEST_F(ProResRawCli, WritesDngOfAnyMosaicAndOfNothingElse) {
    writeFile("plain.raw", Data(2 * 64 * 48, 0x40));
    EXPECT_TRUE(ended(vulcine("convert plain.raw a.dng --input-size 64x48 --input-pix-fmt bayer_rggb16le"), 0,
                      {"no colour matrix"}));
    EXPECT_THAT(tagOf("a.dng", 50717), ElementsAre(65535));
    fs::rename("a.dng", "1.dng");
    EXPECT_TRUE(ended(vulcine("probe %d.dng"), 1, {"not read"}));
    EXPECT_TRUE(
        ended(vulcine("convert plain.raw b.dng --input-size 64x48 --input-pix-fmt gray16le"), 2, {"mosaic"}));
}

TEST_F(ProResRawCli, GivesEachDngItsTimecode) {
    writeOrangeClip({camera, camera});
    ff("-i clip.mov -c copy -timecode 10:20:30:24 timed.mov");
    ASSERT_TRUE(ended(vulcine("convert timed.mov %d.dng"), 0));
    EXPECT_THAT(tagOf("0.dng", 51043), ElementsAre(0x24, 0x30, 0x20, 0x10, 0, 0, 0, 0));
    EXPECT_THAT(tagOf("1.dng", 51043), ElementsAre(0x00, 0x31, 0x20, 0x10, 0, 0, 0, 0));
}

TEST_F(ProResRawCli, DevelopsForAnyEncoder) {
    writeOrangeClip({{.width = 1280, .height = 16}, {.width = 1280, .height = 16, .blueBalance = 2.5F}});
    ASSERT_TRUE(ended(vulcine("convert clip.mov out.mov --no-fallback"), 0));
    EXPECT_EQ(entries("out.mov", "stream=color_space,color_transfer,color_primaries"), "bt709,bt709,bt709");
    // Orange is 0.668, 0.409 and 0.186 after BT.709's transfer function.
    const Mosaic samples = samplesIn<uint16_t>(pixels("out.mov", "yuv422p10le"));
    constexpr size_t area = size_t{1280} * 16;
    for (const size_t frame : {size_t{0}, 2 * area}) {
        EXPECT_NEAR(samples.at(frame), 456.5, 2);
        EXPECT_NEAR(samples.at(frame + area), 385.7, 2);
        EXPECT_NEAR(samples.at(frame + area * 3 / 2), 637.3, 2);
    }
}

TEST_F(ProResRawCli, SaysWhenAFramesOwnMetadataIsLost) {
    writeOrangeClip({camera, {.width = 64, .height = 48, .gain = 5}});
    EXPECT_TRUE(ended(vulcine("convert clip.mov out.mkv"), 0, {"metadata changes"}));
}

TEST_F(ProResRawCli, CropsAndScalesInLinearLight) {
    writeOrangeClip({{.width = 64, .height = 48, .crop = {2, 2, 4, 4}}});
    const Outcome outcome = vulcine("convert clip.mov out.raw --pix-fmt gbrp16");
    EXPECT_TRUE(ended(outcome, 0, {"cropped to 60x40"}));
    EXPECT_THAT(outcome.err, Not(HasSubstr("scaled")));
    ASSERT_TRUE(ended(vulcine("convert clip.mov out.exr --pix-fmt gbrpf16 --size 30x20"), 0));
    ASSERT_TRUE(ended(vulcine("convert out.exr light.raw --pix-fmt rgbf32"), 0));
    EXPECT_NEAR(samplesIn<float>(readFile("light.raw")).at(0), orange[0], 0.002);
}

TEST_F(ProResRawCli, ReportsADamagedTile) {
    std::vector<Tile> tiles = randomTiles(camera, 1);
    const Data sound = writeFrame(camera, tiles);
    tiles[2].scale = 0;
    writeMovie("clip.mov", camera, {sound, writeFrame(camera, tiles)});
    EXPECT_TRUE(ended(vulcine("convert clip.mov out.raw"), 1, {"frame 1", "the tile at 0,32"}));
    EXPECT_FALSE(fs::exists("out.raw"));
    EXPECT_TRUE(ended(vulcine("convert clip.mov out.raw --salvage"), 1, {"frame 1", "the tile at 0,32"}));
    EXPECT_EQ(fs::file_size("out.raw"), 2 * 2 * 64 * 48);
}

}  // namespace
}  // namespace vulcine::test::raw
