// Times, tags and everything else that travels with the pictures.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

using Carried = Cli;

TEST_F(Carried, ExactRatesSurviveMatroska) {
    for (const std::string rate : {"24000/1001", "60000/1001"}) {
        makeClip(30, "-pix_fmt gray -c:v ffv1 in.mkv", ":r=" + rate);
        ASSERT_TRUE(ended(vulcine("convert in.mkv a.mov --codec ffv1 -y"), 0));
        EXPECT_EQ(entries("a.mov", "stream=r_frame_rate,avg_frame_rate"),
                  std::string(rate).append(",").append(rate));
        EXPECT_THAT(words(entries("a.mov", "packet=duration")), testing::Each("1001"));
    }
}

TEST_F(Carried, VariableRate) {
    makeClip(6,
             "-vf settb=1/1000,setpts=N*40+N*N*7 -fps_mode passthrough -enc_time_base 1:1000 -pix_fmt gray "
             "-c:v ffv1 in.mkv");
    ASSERT_TRUE(ended(vulcine("convert in.mkv a.mkv"), 0));
    EXPECT_EQ(entries("a.mkv", "packet=pts"), "0\n47\n108\n183\n272\n375");
    EXPECT_TRUE(ended(vulcine("convert in.mkv a.y4m"), 0, {"not evenly spaced"}));
    ASSERT_TRUE(ended(vulcine("convert in.mkv b.mkv --fps 50"), 0));
    EXPECT_EQ(entries("b.mkv", "packet=pts"), "0\n20\n40\n60\n80\n100");
}

TEST_F(Carried, RateIsAssumedAloudOrGiven) {
    makeScans(2);
    ASSERT_TRUE(ended(vulcine("convert scans a.mkv"), 0, {"24 is assumed"}));
    EXPECT_EQ(entries("a.mkv", "stream=avg_frame_rate"), "24/1");
    for (const auto& [given, rate] : {std::pair{"23.976", "24000/1001"},
                                      {"30000/1001", "30000/1001"},
                                      {"12.5", "25/2"},
                                      {"18", "18/1"}}) {
        const Outcome outcome = vulcine({"convert", "scans", "a.mkv", "-y", "--fps", given});
        EXPECT_THAT(outcome.err, Not(HasSubstr("assumed")));
        EXPECT_EQ(entries("a.mkv", "stream=avg_frame_rate"), rate);
    }
}

TEST_F(Carried, ConflictingDpxRatesAreNoted) {
    makeScans(1);
    ASSERT_TRUE(ended(vulcine("convert scans a.dpx --fps 24"), 0));
    Data file = readFile("a.dpx");
    // The television rate, a big-endian float, becomes 25.
    file.at(1941) = 0xc8;
    writeFile("./a.dpx", file);
    EXPECT_TRUE(ended(vulcine("convert a.dpx a.mkv"), 0, {"conflict"}));
    EXPECT_EQ(entries("a.mkv", "stream=avg_frame_rate"), "24/1");
}

TEST_F(Carried, TagsThroughDpxAndBack) {
    makeClip(5,
             "-vf "
             "setsar=16/"
             "15,setparams=field_mode=bff:range=tv:color_primaries=bt709:color_trc=bt709:colorspace=bt709 "
             "-color_primaries bt709 -color_trc bt709 -colorspace bt709 -color_range tv "
             "-pix_fmt yuv422p10le -c:v ffv1 -level 3 -timecode 00:00:59;28 in.mkv",
             ":r=30000/1001");
    ASSERT_TRUE(ended(vulcine("convert in.mkv scans/%d.dpx"), 0));
    const std::string tags =
        "stream=sample_aspect_ratio,color_space,color_transfer,color_primaries,field_order,r_frame_rate";
    for (const std::string name : {"a.mkv", "a.mov"}) {
        ASSERT_TRUE(ended(vulcine({"convert", "scans", name, "--codec", "ffv1"}), 0));
        EXPECT_EQ(words(entries(name, tags)).at(0), "16:15,bt709,bt709,bt709,bb,30000/1001") << name;
        EXPECT_EQ(entries(name, "stream_tags=timecode"), "00:00:59;28") << name;
    }
    EXPECT_EQ(entries("a.mkv", "stream=color_range"), "tv");
    for (const std::string input : {"scans", "a.mkv", "a.mov"}) {
        ASSERT_TRUE(ended(vulcine({"convert", input, "cut.mkv", "-y", "--frames", "3:"}), 0));
        EXPECT_EQ(entries("cut.mkv", "stream_tags=timecode"), "00:01:00;03") << input;
    }
    EXPECT_TRUE(ended(vulcine("convert in.mkv a.raw"), 0,
                      {"frame rate, timecode, aspect ratio, field order, colour tags"}));
}

TEST_F(Carried, DpxCodesThatColourTagsCannotSay) {
    constexpr size_t transfer = 801;
    constexpr uint8_t printingDensity = 1;
    makeScans(1);
    Data file = readFile("scans/r_0010.dpx");
    file[transfer] = printingDensity;
    writeFile("scans/r_0010.dpx", file);
    for (const std::string name : {"a.mkv", "a.mov", "a.nut"}) {
        ASSERT_TRUE(ended(vulcine({"convert", "scans", name, "--codec", "ffv1"}), 0));
        ASSERT_TRUE(ended(vulcine({"convert", name, "back.dpx", "-y"}), 0));
        EXPECT_EQ(readFile("back.dpx").at(transfer), printingDensity) << name;
    }
}

TEST_F(Carried, ChaptersSubtitlesAndAttachments) {
    writeText("meta.txt",
              ";FFMETADATA1\ntitle=Reel\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=200\ntitle=One\n"
              "[CHAPTER]\nTIMEBASE=1/1000\nSTART=200\nEND=1000\ntitle=Two\n");
    writeText("words.srt",
              "1\n00:00:00,100 --> 00:00:00,200\nEarly\n\n2\n00:00:00,300 --> 00:00:00,900\nLate\n");
    makeClip(1, "cover.png");
    ff("-f lavfi -i testsrc=s=64x48:d=1 -i words.srt -i meta.txt -map 0 -map 1 -map_metadata 2 -c:v ffv1 "
       "-pix_fmt gray -c:s srt "
       "-metadata:s:v STOCK=5219 -attach meta.txt -metadata:s:2 mimetype=text/plain "
       "-attach cover.png -metadata:s:3 mimetype=image/png in.mkv");
    ASSERT_TRUE(ended(vulcine("convert in.mkv a.mkv"), 0));
    for (const char* names : {"chapter=start_time,end_time:chapter_tags=title", "format_tags=title",
                              "stream=codec_type,extradata_size:stream_tags=STOCK,filename,mimetype"}) {
        EXPECT_THAT(entries("a.mkv", names, "t"), entries("in.mkv", names, "t"));
    }
    EXPECT_EQ(entries("a.mkv", "stream_tags=STOCK"), "5219");
    EXPECT_EQ(entries("a.mkv", "stream_tags=filename", "v:1"), "cover.png");
    EXPECT_EQ(entries("a.mkv", "packet=pts,duration", "s"), "100,100\n300,600");

    ASSERT_TRUE(ended(vulcine("convert in.mkv cut.mkv --frames 10:20"), 0));
    EXPECT_EQ(entries("cut.mkv", "chapter=start_time,end_time:chapter_tags=title"), "0.000000,0.400000,Two");
    EXPECT_EQ(entries("cut.mkv", "packet=pts,duration", "s"), "0,400");
    EXPECT_TRUE(ended(vulcine("convert in.mkv %d.dpx"), 0,
                      {"chapters", "video's tags", "subtitle", "meta.txt", "cover.png"}));
}

TEST_F(Carried, Rotation) {
    makeClip(2, "-c:v ffv1 -pix_fmt gray in.mov");
    // The matrix in the track's header: a quarter turn.
    Data file = readFile("in.mov");
    const std::string atom = "tkhd";
    const auto matrix = std::search(file.begin(), file.end(), atom.begin(), atom.end()) + 44;
    matrix[1] = matrix[17] = 0;
    matrix[5] = 1;
    matrix[12] = matrix[13] = 255;
    writeFile("./in.mov", file);
    ASSERT_TRUE(ended(vulcine("convert in.mov a.mkv"), 0));
    ASSERT_TRUE(ended(vulcine("convert a.mkv b.mov --codec ffv1"), 0));
    EXPECT_EQ(entries("b.mov", "stream_side_data=rotation"), "-90");
    EXPECT_TRUE(ended(vulcine("convert in.mov %d.dpx"), 0, {"rotation"}));
}

TEST_F(Carried, HdrLevels) {
    makeClip(2, "-c:v ffv1 -pix_fmt gray in.mov");
    // The atom for the aspect ratio has room for one of content light levels, 1000 and 400.
    Data file = readFile("in.mov");
    const std::string atom = "pasp";
    const Data levels{'c', 'l', 'l', 'i', 0x03, 0xe8, 0x01, 0x90};
    std::copy(levels.begin(), levels.end(), std::search(file.begin(), file.end(), atom.begin(), atom.end()));
    writeFile("./in.mov", file);
    ASSERT_TRUE(ended(vulcine("convert in.mov a.mkv"), 0));
    ASSERT_TRUE(ended(vulcine("convert a.mkv b.mov --codec ffv1"), 0));
    for (const char* name : {"a.mkv", "b.mov"})
        EXPECT_EQ(entries(name, "stream_side_data=max_content,max_average"), "1000,400") << name;
    EXPECT_TRUE(ended(vulcine("convert in.mov a.nut"), 0, {"HDR"}));
}

}  // namespace
}  // namespace vulcine::test
