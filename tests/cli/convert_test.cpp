// Pictures through every kind of input and output.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

using Convert = Cli;

TEST_F(Convert, ScansToFfv1AndBack) {
    makeScans(30);
    const Data original = pixels("scans/r_%04d.dpx");
    ASSERT_TRUE(ended(vulcine("convert scans/ reel.mkv --no-fallback"), 0,
                      {"decoded on the device", "encoded on the device"}));
    for (const std::string& program : ffmpegs()) {
        EXPECT_TRUE(sameBytes(ffmpeg(program, words("-i reel.mkv -f rawvideo -")), original));
    }
    ASSERT_TRUE(ended(vulcine("convert reel.mkv out/deep/%06d.dpx --no-fallback"), 0));
    const Words names = listing("out/deep");
    EXPECT_EQ(names.size(), 30);
    EXPECT_EQ(names.front(), "000010.dpx");
    EXPECT_TRUE(sameBytes(pixels("out/deep/%06d.dpx"), original));
    EXPECT_THAT(listing(), ElementsAre("out", "reel.mkv", "scans"));
}

TEST_F(Convert, FramesLargeEnoughToSplitOverThreads) {
    ff("-f lavfi -i testsrc=s=1920x1080 -frames:v 3 -pix_fmt rgb24 -c:v rawvideo in.nut");
    ASSERT_TRUE(ended(vulcine("convert in.nut out.raw --no-fallback"), 0));
    EXPECT_TRUE(sameBytes(readFile("out.raw"), pixels("in.nut")));
}

TEST_F(Convert, MatroskaNamesFfv1ByItsOwnId) {
    makeScans(2);
    ASSERT_TRUE(ended(vulcine("convert scans reel.mkv"), 0));
    ASSERT_TRUE(
        ended(shell("mkfifo pipe.mkv; cat pipe.mkv > piped.mkv & \"$@\" convert scans pipe.mkv && wait"), 0));
    EXPECT_TRUE(fs::is_fifo("pipe.mkv"));
    for (const char* name : {"reel.mkv", "piped.mkv"}) {
        const Data file = readFile(name);
        EXPECT_THAT(std::string(file.begin(), file.end()), HasSubstr("\x86\x86V_FFV1"));
        EXPECT_TRUE(sameBytes(pixels(name), pixels("scans/r_%04d.dpx")));
    }
}

TEST_F(Convert, MediaConchPasses) {
    if (run({"mediaconch", "--version"}).status != 0) GTEST_SKIP() << "MediaConch is not installed";
    makeScans(3);
    makeClipWithSound(
        "-c:v ffv1 -c:a pcm_s24le -vf setsar=16/15,setfield=tff -timecode 01:00:00:00 tape.mkv");
    for (const std::string input : {"scans", "tape.mkv"}) {
        ASSERT_TRUE(ended(vulcine({"convert", input, "reel.mkv", "-y"}), 0));
        EXPECT_THAT(run({"mediaconch", "--force", "reel.mkv"}).out, testing::StartsWith("pass!"));
    }
}

TEST_F(Convert, MediaConchPassesEverySliceRaster) {
    if (run({"mediaconch", "--version"}).status != 0) GTEST_SKIP() << "MediaConch is not installed";
    for (const auto& [width, height] :
         {std::pair{720, 486}, {720, 576}, {2048, 1556}, {333, 777}, {1080, 1920}}) {
        writeFile("in.raw", makePicture(width, height, pixelFormatOf("yuv422p10le"), Content::Flat, 1));
        const std::string size = std::to_string(width) + "x" + std::to_string(height);
        ASSERT_TRUE(ended(
            vulcine(words("convert in.raw reel.mkv -y --input-pix-fmt yuv422p10le --input-size " + size)),
            0));
        EXPECT_THAT(run({"mediaconch", "--force", "reel.mkv"}).out, testing::StartsWith("pass!")) << size;
    }
}

TEST_F(Convert, Ffv1InEveryContainer) {
    makeClip(5, "-pix_fmt yuv422p10le -c:v ffv1 in.mkv");
    for (const std::string name : {"a.mov", "a.avi", "a.nut"}) {
        SCOPED_TRACE(name);
        ASSERT_TRUE(ended(vulcine(words("convert in.mkv --codec ffv1 --no-fallback " + name)), 0));
        EXPECT_EQ(entries(name, "stream=codec_name,r_frame_rate"), "ffv1,25/1");
        EXPECT_TRUE(sameBytes(pixels(name), pixels("in.mkv")));
        ASSERT_TRUE(ended(vulcine({"convert", name, "back.raw", "-y", "--no-fallback"}), 0));
        EXPECT_TRUE(sameBytes(readFile("back.raw"), pixels("in.mkv")));
    }
}

TEST_F(Convert, UncompressedFormats) {
    makeClip(4, "-pix_fmt yuv422p10le -c:v ffv1 in.mkv");
    const Data original = pixels("in.mkv");
    for (const std::string name : {"a.nut", "a.y4m"}) {
        ASSERT_TRUE(ended(vulcine({"convert", "in.mkv", name}), 0));
        EXPECT_TRUE(sameBytes(pixels(name), original)) << name;
        ASSERT_TRUE(ended(vulcine({"convert", name, "a.raw", "-y", "--no-fallback"}), 0));
        EXPECT_TRUE(sameBytes(readFile("a.raw"), original)) << name;
    }
    EXPECT_TRUE(ended(vulcine("convert a.raw b.mkv"), 2, {"--input-size"}));
    ASSERT_TRUE(ended(vulcine("convert a.raw b.mkv --input-size 64x48 --input-pix-fmt yuv422p10le"), 0,
                      {"24 is assumed"}));
    EXPECT_TRUE(sameBytes(pixels("b.mkv"), original));
    EXPECT_EQ(entries("b.mkv", "packet=pts"), "0\n42\n83\n125");
}

TEST_F(Convert, ThroughAPipe) {
    makeScans(6);
    ASSERT_TRUE(ended(
        shell("set -o pipefail; \"$@\" convert scans - --json | \"$@\" convert - out/%04d.dpx --no-fallback"),
        0));
    EXPECT_EQ(listing("out").front(), "0010.dpx");
    EXPECT_TRUE(sameBytes(pixels("out/%04d.dpx"), pixels("scans/r_%04d.dpx")));
}

TEST_F(Convert, PixelFormatChangesOnlyWhenAsked) {
    makeScans(2);
    EXPECT_TRUE(ended(vulcine("convert scans a.y4m"), 2, {"--pix-fmt"}));
    EXPECT_TRUE(ended(vulcine("convert scans %d.png"), 2, {"--pix-fmt"}));
    EXPECT_THAT(listing(), ElementsAre("scans"));
    ASSERT_TRUE(
        ended(vulcine("convert scans a.y4m --pix-fmt yuv420p"), 0, {"converted from gbrp10le to yuv420p"}));
    EXPECT_EQ(entries("a.y4m", "stream=pix_fmt"), "yuv420p");
    EXPECT_TRUE(ended(vulcine("convert a.y4m %d.dpx"), 2, {"--pix-fmt"}));
}

TEST_F(Convert, SettingsReachTheCodec) {
    makeScans(1);
    ASSERT_TRUE(ended(vulcine("convert scans a.mkv --slices 4 --coder golomb --context 1"), 0));
    const std::string json = vulcine("probe a.mkv --json").out;
    EXPECT_EQ(jsonAt(json, "/video/details/slices"), "4");
    EXPECT_EQ(jsonAt(json, "/video/details/context"), "large");
    EXPECT_TRUE(ended(vulcine("convert scans a.dpx --slices 4"), 2, {"slices"}));
}

TEST_F(Convert, OnePicture) {
    makeScans(2);
    ASSERT_TRUE(ended(vulcine("convert scans/r_0011.dpx one.dpx"), 0));
    EXPECT_TRUE(sameBytes(pixels("one.dpx"), pixels("scans/r_0011.dpx")));
    EXPECT_TRUE(ended(vulcine("convert scans two.dpx"), 2, {"pattern"}));
    EXPECT_THAT(listing(), ElementsAre("one.dpx", "scans"));
}

TEST_F(Convert, OtherCodecsComeInThroughLibavcodec) {
    makeClip(12, "-c:v mpeg4 -bf 2 -g 5 in.mp4");
    EXPECT_TRUE(ended(vulcine("convert in.mp4 a.mkv --no-fallback"), 1, {"mpeg4", "--no-fallback"}));
    ASSERT_TRUE(ended(vulcine("convert in.mp4 a.mkv"), 0, {"decoded by libavcodec"}));
    EXPECT_EQ(pixels("a.mkv").size(), pixels("in.mp4").size());
    EXPECT_EQ(entries("a.mkv", "format=duration"), "0.480000");
    ASSERT_TRUE(ended(vulcine("convert in.mp4 b.raw --frames 7:9"), 0));
    EXPECT_TRUE(sameBytes(readFile("b.raw"), part(pixels("a.mkv"), 7, 2, 12)));
}

TEST_F(Convert, PaddedAndFlippedRowsInAvi) {
    ff("-f lavfi -i testsrc=s=33x20 -frames:v 2 -pix_fmt bgr24 -c:v rawvideo in.avi");
    ASSERT_TRUE(ended(vulcine("convert in.avi a.raw"), 0));
    EXPECT_TRUE(sameBytes(readFile("a.raw"), pixels("in.avi")));
}

TEST_F(Convert, TiffAndPngSequences) {
    makeClip(3, "-pix_fmt gbrp16le -c:v ffv1 in.mkv");
    for (const std::string type : {"tif", "png"}) {
        const std::string pattern = "%03d." + type;
        EXPECT_TRUE(ended(vulcine({"convert", "in.mkv", pattern, "--no-fallback"}), 1, {"--no-fallback"}));
        ASSERT_TRUE(ended(vulcine({"convert", "in.mkv", pattern}), 0, {"encoded by libavcodec"}));
        EXPECT_TRUE(sameBytes(pixels(pattern, "gbrp16le"), pixels("in.mkv")));
        ASSERT_TRUE(ended(vulcine({"convert", pattern, "back.mkv", "-y"}), 0, {"decoded by libavcodec"}));
        EXPECT_TRUE(sameBytes(pixels("back.mkv"), pixels("in.mkv")));
    }
}

TEST_F(Convert, PalettesAndBitmapsAreExpanded) {
    for (const auto& [stored, expanded] :
         {std::pair<std::string, std::string>{"pal8", "rgb24"}, {"monob", "gray"}}) {
        makeClip(1, "-pix_fmt " + stored + " in.png");
        ASSERT_TRUE(ended(vulcine("convert in.png a.raw -y"), 0, {"expanded to " + expanded}));
        EXPECT_TRUE(sameBytes(readFile("a.raw"), pixels("in.png", expanded)));
    }
}

TEST_F(Convert, UnknownLayoutIsRefusedByName) {
    makeClip(1, "-pix_fmt rgb565le -c:v rawvideo in.nut");
    EXPECT_TRUE(ended(vulcine("convert in.nut a.mkv"), 1, {"rgb565le"}));
}

TEST_F(Convert, FrameRanges) {
    for (const std::string clip :
         {"-g 1 intra.mkv", "-g 6 inter.mkv", "-g 6 inter.mov", "-g 6 inter.avi", "-g 6 inter.nut"}) {
        const std::string name = words(clip).back();
        makeClip(20, "-pix_fmt yuv420p -c:v ffv1 " + clip, ":r=24000/1001");
        ASSERT_TRUE(ended(vulcine({"convert", name, "a.raw", "-y", "--frames", "9:14", "--no-fallback"}), 0));
        EXPECT_TRUE(sameBytes(readFile("a.raw"), part(pixels(name), 9, 5, 20))) << name;
    }
    ASSERT_TRUE(ended(vulcine("convert inter.mkv a.mkv --frames 18:99"), 0, {"has 20 frames"}));
    EXPECT_EQ(entries("a.mkv", "packet=pts"), "0\n42");
    EXPECT_TRUE(ended(vulcine("convert inter.mkv b.mkv --frames 20:"), 2, {"no frame 20"}));
}

TEST_F(Convert, RangeSeeksPastWhatItSkips) {
    makeClip(200, "-pix_fmt yuv444p16le -c:v ffv1 -g 1 in.mkv");
    const Data expected = part(pixels("in.mkv"), 190, 2, 200);
    Data file = readFile("in.mkv");
    std::fill_n(file.begin() + std::ssize(file) / 2, file.size() / 20, 0);
    writeFile("./in.mkv", file);
    ASSERT_TRUE(ended(vulcine("convert in.mkv a.raw --frames 190:192"), 0));
    EXPECT_TRUE(sameBytes(readFile("a.raw"), expected));
}

TEST_F(Convert, RangeCountsFramesWhenTimesHaveAGap) {
    makeClip(10, "-vf setpts=PTS+5*gte(N\\,3) -fps_mode passthrough -pix_fmt yuv420p -c:v ffv1 -g 1 in.mkv");
    ASSERT_TRUE(ended(vulcine("convert in.mkv a.raw --frames 8:9"), 0));
    EXPECT_TRUE(sameBytes(readFile("a.raw"), part(pixels("in.mkv"), 8, 1, 10)));
}

TEST_F(Convert, EditListHidesFrames) {
    makeClip(12, "-pix_fmt yuv420p -c:v ffv1 -g 6 whole.mov");
    ff("-ss 0.12 -i whole.mov -c copy in.mov");
    ASSERT_TRUE(ended(vulcine("convert in.mov a.raw"), 0));
    EXPECT_TRUE(sameBytes(readFile("a.raw"), part(pixels("whole.mov"), 3, 9, 12)));
}

TEST_F(Convert, TheYuvjFormatsAreFullRange) {
    writeFile("in.raw", {16, 235, 128, 128, 16, 240});
    EXPECT_TRUE(ended(
        vulcine("convert in.raw out.raw --input-size 2x1 --input-pix-fmt yuv444p --pix-fmt yuvj444p"), 0));
    EXPECT_THAT(readFile("out.raw"), ElementsAre(0, 255, 128, 128, testing::Le(1), 255));
}

}  // namespace
}  // namespace vulcine::test
