#include "cli/program.hpp"
#include "tiff/files.hpp"

namespace vulcine::test {
namespace {

using testing::ThrowsMessage;

VideoInfo describeTiff(const Data& file) {
    return describe({.codec = "tiff"}, {toBytes(file)});
}

Data decodeTiff(const Data& file) {
    Decoder decoder(device(), {.codec = "tiff"});
    const Frame frame = decodeAll(decoder, {{toBytes(file)}}).at(0);
    return toData(download(device(), frame, defaultLayout(frame.format)));
}

TEST(Tiff, DecodesEveryStorage) {
    for (const uint32_t samples : {1, 2, 3, 4}) {
        for (const uint32_t depth : {8, 16, 32}) {
            for (uint32_t variant = 0; variant < 8 && (samples != 2 || depth != 32); ++variant) {
                const TiffFile file({.samples = samples,
                                     .depth = depth,
                                     .bigEndian = (variant & 1) != 0,
                                     .planar = (variant & 2) != 0,
                                     .scattered = (variant & 4) != 0});
                EXPECT_TRUE(sameBytes(decodeTiff(file.bytes), file.picture))
                    << samples << " samples of " << depth << " bits, variant " << variant;
            }
        }
    }
}

TEST(Tiff, LeavesOtherKindsToLibavcodec) {
    for (const auto& [tag, value] : {std::pair<uint16_t, uint32_t>{259, 5},
                                     {262, 0},
                                     {262, 6},
                                     {266, 2},
                                     {258, 12},
                                     {322, 16},
                                     {339, 2}}) {
        TiffSpec spec;
        spec.tags[tag] = {value};
        EXPECT_THROW(describeTiff(TiffFile(spec).bytes), UnsupportedData) << tag;
    }
}

TEST(Tiff, RefusesEveryCut) {
    const Data file = TiffFile({.width = 2, .height = 4}).bytes;
    for (size_t size = 1; size < file.size(); ++size) {
        EXPECT_THAT(
            [&] {
                describeTiff({file.begin(), file.begin() + size});
            },
            ThrowsMessage<DataError>(HasSubstr("cut short")))
            << size;
    }
}

TEST(Tiff, RefusesStripsThatMissThePicture) {
    TiffSpec spec;
    spec.tags[273] = {8, 100, 0xfffffff0};
    EXPECT_THAT([&] { describeTiff(TiffFile(spec).bytes); }, ThrowsMessage<DataError>(HasSubstr("strip 2")));
    spec.tags[273] = {8, 100};
    EXPECT_THAT([&] { describeTiff(TiffFile(spec).bytes); },
                ThrowsMessage<DataError>(HasSubstr("do not cover")));
}

TEST(Tiff, RefusesStripsThatWereNotWritten) {
    const auto expectRefused = [](const TiffSpec& spec) {
        EXPECT_THAT([&] { describeTiff(TiffFile(spec).bytes); },
                    ThrowsMessage<DataError>(HasSubstr("strip 1 of")));
    };
    expectRefused({.tags = {{273, {8, 0, 476}}}});
    expectRefused({.tags = {{279, {234, 233, 78}}}});
    const TiffFile lone({.rowsPerStrip = 7, .tags = {{279, {0}}}});
    EXPECT_TRUE(sameBytes(decodeTiff(lone.bytes), lone.picture));
}

TEST(Tiff, HasNoEncoder) {
    EXPECT_THROW(Encoder(device(), describeTiff(TiffFile().bytes)), UsageError);
}

TEST_F(Cli, ReadsUncompressedTiffAsFfmpegDoes) {
    for (const std::string layout :
         {"gray", "ya8", "gray16le", "ya16le", "rgb24", "rgba", "rgb48le", "rgba64le"}) {
        makeClip(2, "-vf setsar=4/3 -compression_algo raw -pix_fmt " + layout + " %d.tif");
        ASSERT_TRUE(ended(vulcine("convert -y --no-fallback %d.tif out.raw"), 0,
                          {layout + ", decoded on the device"}));
        EXPECT_TRUE(sameBytes(readFile("out.raw"), pixels("%d.tif"))) << layout;
    }
    EXPECT_THAT(vulcine("probe --json %d.tif").out, HasSubstr("\"4/3\""));
}

TEST_F(Cli, SaysThatItReadsOnlyTheFirstPictureOfATiffFile) {
    // No tag has a list, so the file ends with the offset of the next directory.
    Data file = TiffFile({.samples = 1, .rowsPerStrip = 7}).bytes;
    EXPECT_FALSE(describeTiff(file).details.contains("case"));
    std::copy_n(file.begin() + 4, 4, file.end() - 4);
    writeFile(fs::absolute("1.tif"), file);
    EXPECT_TRUE(ended(vulcine("convert 1.tif out.raw"), 0, {"only the first picture"}));
    EXPECT_TRUE(describeTiff(TiffFile({.tags = {{330, {8}}}}).bytes).details.contains("case"));
}

TEST_F(Cli, ReadsCompressedTiffThroughLibavcodec) {
    makeClip(2, "-compression_algo lzw -pix_fmt rgb48le %d.tif");
    ASSERT_TRUE(ended(vulcine("convert %d.tif out.raw"), 0, {"by libavcodec"}));
    EXPECT_TRUE(sameBytes(readFile("out.raw"), pixels("%d.tif")));
    EXPECT_TRUE(ended(vulcine("convert -y --no-fallback %d.tif out.raw"), 1, {"only libavcodec"}));
}

}  // namespace
}  // namespace vulcine::test
