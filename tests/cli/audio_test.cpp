// Sound is copied, or decoded to PCM that loses nothing.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

using Audio = Cli;

TEST_F(Audio, IsCopied) {
    for (const std::string codec : {"pcm_s24le", "flac", "aac"}) {
        makeClipWithSound("-c:v ffv1 -metadata:s:a language=fra -c:a " + codec + " in.mkv");
        ASSERT_TRUE(ended(vulcine("convert in.mkv a.mkv -y"), 0));
        EXPECT_EQ(entries("a.mkv", "stream=codec_name:stream_tags=language", "a"), codec + ",fra");
        EXPECT_TRUE(
            sameBytes(ff("-i a.mkv -map 0:a -c copy -f data -"), ff("-i in.mkv -map 0:a -c copy -f data -")))
            << codec;
    }
    ASSERT_TRUE(ended(vulcine("convert in.mkv mute.mkv --no-audio"), 0));
    EXPECT_EQ(entries("mute.mkv", "stream=codec_type", ""), "video");
}

TEST_F(Audio, IsInterleavedWithItsPictures) {
    makeClipWithSound("-c:v ffv1 -c:a pcm_s16le in.mkv");
    ASSERT_TRUE(ended(vulcine("convert in.mkv a.mkv"), 0));
    std::vector<int> times;
    for (const std::string& time : words(entries("a.mkv", "packet=pts", "")))
        times.push_back(std::stoi(time));
    EXPECT_GT(times.size(), 25);
    EXPECT_TRUE(std::is_sorted(times.begin(), times.end()));
}

TEST_F(Audio, BecomesPcmWhereItsCodecHasNoPlace) {
    makeClipWithSound("-c:v ffv1 -c:a flac -sample_fmt s32 in.mkv");
    for (const std::string name : {"a.mov", "a.avi"}) {
        ASSERT_TRUE(
            ended(vulcine({"convert", "in.mkv", name, "--codec", "ffv1"}), 0, {"decoded to pcm_s24le"}));
        EXPECT_TRUE(sameBytes(sound(name), sound("in.mkv"))) << name;
    }
    EXPECT_TRUE(ended(vulcine("convert in.mkv a.y4m"), 0, {"no room for track 1 (audio"}));
}

TEST_F(Audio, LostSpeakerPositionsAreNoted) {
    makeScans(1);
    ff("-f lavfi -i anullsrc=cl=quad:d=0.1 scans/sound.wav");
    EXPECT_TRUE(ended(vulcine("convert scans a.mkv"), 0, {"speaker positions"}));
}

TEST_F(Audio, IsCutToTheSample) {
    for (const std::string clip : {"-c:a pcm_s24le in.mkv", "-c:a flac flac.mkv", "-c:a pcm_s24be in.mov"}) {
        const std::string name = words(clip).back();
        makeClipWithSound("-c:v ffv1 -r 24000/1001 " + clip);
        ASSERT_TRUE(ended(vulcine({"convert", name, "a.mkv", "-y", "--frames", "7:17"}), 0));
        EXPECT_TRUE(sameBytes(sound("a.mkv"), sound(name, "-af atrim=start_sample=14014:end_sample=34034")))
            << name;
    }
}

TEST_F(Audio, LossySoundIsCutAsFloats) {
    makeClipWithSound("-c:v ffv1 -c:a aac in.mov");
    ASSERT_TRUE(ended(vulcine("convert in.mov a.mkv --frames 5:10"), 0, {"decoded to pcm_f32le"}));
    EXPECT_EQ(sound("a.mkv").size(), 9600 * 4);
}

TEST_F(Audio, TravelsBesideFramesAsWav) {
    makeClipWithSound(
        "-pix_fmt gray -map 0 -map 1 -map 1 -c:v ffv1 -c:a:0 pcm_s24be -c:a:1 pcm_s16le -ac:a:1 6 in.mov");
    ASSERT_TRUE(
        ended(vulcine("convert in.mov out/reel_%04d.dpx"), 0, {"out/reel_01.wav", "out/reel_02.wav"}));
    EXPECT_EQ(entries("out/reel_01.wav", "stream=codec_name", "a"), "pcm_s24le");
    ASSERT_TRUE(ended(vulcine("convert out back.mkv"), 0));
    for (const char* track : {"-map 0:a:0", "-map 0:a:1"}) {
        EXPECT_TRUE(sameBytes(sound("back.mkv", track), sound("in.mov", track))) << track;
    }
    ASSERT_TRUE(ended(vulcine("convert out cut.mkv --frames 20:22"), 0));
    EXPECT_TRUE(sameBytes(sound("cut.mkv", "-map 0:a:0"), part(sound("in.mov", "-map 0:a:0"), 20, 2, 25)));
}

TEST_F(Audio, LongerThanThePictureIsKeptWhole) {
    makeScans(2);
    ff("-f lavfi -i anoisesrc=d=2:seed=1 -c:a pcm_s24le -write_bext 1 -metadata time_reference=172800000 "
       "scans/Mix.WAV");
    ASSERT_TRUE(ended(vulcine("convert scans a.mkv"), 0));
    ASSERT_TRUE(ended(vulcine("convert a.mkv out/%d.dpx"), 0));
    EXPECT_TRUE(sameBytes(sound("out/audio.wav"), sound("scans/Mix.WAV")));
    EXPECT_EQ(entries("out/audio.wav", "format_tags=time_reference"), "172800000");
}

TEST_F(Audio, ALateStartStaysInStep) {
    ff("-f lavfi -i testsrc=s=64x48:d=1 -itsoffset 0.5 -f lavfi -i sine=r=48000:d=0.5 -pix_fmt gray -c:v "
       "ffv1 -c:a pcm_s16le in.mkv");
    ASSERT_TRUE(ended(vulcine("convert in.mkv a.mkv"), 0));
    EXPECT_EQ(entries("a.mkv", "stream=start_time", "a"), "0.500000");
    ASSERT_TRUE(ended(vulcine("convert in.mkv out/%d.dpx"), 0, {"silence"}));
    EXPECT_TRUE(sameBytes(part(sound("out/audio.wav"), 1, 1, 2), sound("in.mkv")));
}

}  // namespace
}  // namespace vulcine::test
