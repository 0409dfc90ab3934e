// `--size` and `--reduce`. The scaler itself is tested with the pictures.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class Size : public Cli {
protected:
    /// What `convert` makes of a.nut, in one job for each set of options.
    static Data converted(const Words& jobs) {
        std::string input = "a.nut";
        for (const std::string& options : jobs) {
            const std::string output = "x" + input;
            EXPECT_TRUE(ended(vulcine(Words{"convert", "-y", input, output} + words(options)), 0));
            input = output;
        }
        return pixels(input);
    }
};

TEST_F(Size, KeepsShapeSoundAndOrder) {
    makeClipWithSound("-pix_fmt yuv422p10le -c:v ffv1 -c:a pcm_s16le -timecode 01:02:03:04 a.mkv");
    ASSERT_TRUE(ended(vulcine("convert a.mkv b.mkv --size 32x32"), 0,
                      {"ffv1 32x32 yuv422p10le", "scaled from 64x48 to 32x32", "sample aspect of 4:3"}));
    EXPECT_EQ(entries("b.mkv", "stream=width,height,display_aspect_ratio"), "32,32,4:3");
    EXPECT_EQ(jsonAt(vulcine("probe b.mkv --json").out, "/video/timecode"), "01:02:03:04");
    EXPECT_TRUE(sameBytes(sound("b.mkv"), sound("a.mkv")));

    const VideoInfo source{.width = 64, .height = 48, .format = pixelFormatOf("yuv422p10le")};
    const Scaler scaler(device(), source, 32, 32);
    const Data before = pixels("a.mkv");
    const Data after = pixels("b.mkv");
    for (size_t i = 0; i < 25; ++i) {
        const Frame frame = upload(device(), toBytes(part(before, i, 1, 25)), 64, 48, "yuv422p10le");
        EXPECT_TRUE(
            sameBytes(part(after, i, 1, 25), toData(download(device(), scaler.scale(frame), "yuv422p10le"))))
            << i;
    }
    EXPECT_EQ(vulcine("hash a.mkv --size 32x32").out, vulcine("hash b.mkv").out);
    EXPECT_THAT(vulcine("convert a.mkv c.mkv --size 64x48").err, Not(HasSubstr("scaled")));
}

TEST_F(Size, ScalesWhereLeastIsLost) {
    const std::string size = "--size 40x20";
    makeClip(1, "-pix_fmt yuv420p -c:v rawvideo a.nut");
    EXPECT_TRUE(
        sameBytes(converted({size + " --pix-fmt yuv422p10"}), converted({"--pix-fmt yuv422p10", size})));
    makeClip(1, "-pix_fmt gbrp10le -c:v rawvideo a.nut");
    EXPECT_TRUE(sameBytes(converted({size + " --pix-fmt yuv420p"}), converted({size, "--pix-fmt yuv420p"})));
    makeClip(1, "-pix_fmt yuv444p -c:v rawvideo a.nut");
    EXPECT_TRUE(sameBytes(converted({size + " --pix-fmt yuv420p10"}),
                          converted({"--pix-fmt yuv444p10", size, "--pix-fmt yuv420p10"})));
}

TEST_F(Size, TheMatrixOfRgbIsThatOfTheOutput) {
    ff("-f lavfi -i color=red:s=16x16,format=rgb24,lutrgb=r=255 -frames 1 -c:v rawvideo sd.nut");
    ff("-i sd.nut -s 1280x4 -c:v rawvideo hd.nut");
    // At 8 bits it is scaled first, and at 10 converted first.
    for (const std::string layout : {"yuv444p", "yuv444p10le"}) {
        ASSERT_TRUE(ended(vulcine(words("convert -y sd.nut hd.mkv --size 1280x4 --pix-fmt " + layout)), 0));
        EXPECT_EQ(entries("hd.mkv", "stream=color_space"), "bt709");
        EXPECT_NEAR(pixels("hd.mkv", "yuv444p").at(0), 16 + 219 * 0.2126, 1);
        ASSERT_TRUE(ended(vulcine(words("convert -y hd.nut sd.mkv --size 16x16 --pix-fmt " + layout)), 0));
        EXPECT_EQ(entries("sd.mkv", "stream=color_space"), "smpte170m");
        EXPECT_NEAR(pixels("sd.mkv", "yuv444p").at(0), 16 + 219 * 0.299, 1);
    }
}

TEST_F(Size, TheMatrixOfYCbCrIsThatOfTheInput) {
    ff("-f lavfi -i color=0x804020:s=1280x4,format=yuv444p -frames 1 -c:v rawvideo a.nut");
    ASSERT_TRUE(ended(vulcine("convert a.nut sd.mkv --size 16x16"), 0));
    EXPECT_EQ(entries("sd.mkv", "stream=color_space"), "bt709");
    EXPECT_TRUE(
        sameBytes(converted({"--size 16x16 --pix-fmt bgr0"}), converted({"--pix-fmt bgr0", "--size 16x16"})));
}

TEST_F(Size, ReducedDecodingComesBeforeScaling) {
    makeClip(2, "-c:v prores_ks a.mov", ":s=1280x32");
    ASSERT_TRUE(ended(vulcine("convert a.mov a.nut --reduce 4"), 0, {"1/4 of their size, 320x8"}));
    ASSERT_TRUE(ended(vulcine("convert a.mov b.mkv --reduce 4 --size 160x4"), 0, {"from 320x8 to 160x4"}));
    EXPECT_TRUE(sameBytes(pixels("b.mkv"), converted({"--size 160x4"})));
    EXPECT_EQ(entries("b.mkv", "stream=color_space"), "bt709");
    EXPECT_THAT(vulcine("hash a.mov --reduce 8").out, HasSubstr("#dimensions 0: 160x4"));
}

TEST_F(Size, StaysWithinLittleMemory) {
    makeClip(20, "-pix_fmt yuv422p10le -c:v rawvideo a.nut", ":s=640x360");
    const Outcome roomy = vulcine("hash a.nut --size 300x200 --pix-fmt gbrp16");
    for (const std::string memory : {"16M", "64M"}) {
        const Outcome tight =
            vulcine(words("hash a.nut --size 300x200 --pix-fmt gbrp16 --gpu-memory " + memory));
        EXPECT_TRUE(ended(tight, 0));
        EXPECT_EQ(tight.out, roomy.out);
    }
}

TEST_F(Size, RefusesWhatCannotBeDone) {
    makeClip(1, "-c:v ffv1 a.mkv");
    makeClip(1, "-c:v mpeg4 a.avi");
    EXPECT_TRUE(ended(vulcine("convert a.mkv b.mkv --size 0x10"), 2, {"--size"}));
    EXPECT_TRUE(ended(vulcine("convert a.mkv b.mkv --size 40000x10"), 2, {"too large"}));
    EXPECT_TRUE(ended(vulcine("convert a.mkv b.mkv --reduce 3"), 2, {"2, 4 or 8"}));
    EXPECT_TRUE(
        ended(vulcine("convert a.mkv b.mkv --reduce 2"), 2, {"ffv1 cannot be decoded at a reduced size"}));
    EXPECT_TRUE(ended(vulcine("hash a.avi --reduce 2"), 2, {"mpeg4 cannot"}));
    EXPECT_THAT(listing(), ElementsAre("a.avi", "a.mkv"));
}

}  // namespace
}  // namespace vulcine::test
