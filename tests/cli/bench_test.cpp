// That `bench` measures and checks. How fast anything is does not matter here.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class Bench : public Cli {};

TEST_F(Bench, TimesTheClipAlone) {
    const Outcome outcome = vulcine("bench --size 64x48 --seconds 0 --keep clip.mkv --json");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_EQ(jsonAt(outcome.out, "/measurements/2/job"), "encode");
    EXPECT_GT(std::stod(jsonAt(outcome.out, "/measurements/2/fps")), 0);
    EXPECT_EQ(pixels("clip.mkv").size(), 8 * layoutSize("gbrp10le", 64, 48));
}

TEST_F(Bench, TimesAFileBesideFfmpeg) {
    makeClip(3, "-c:v ffv1 -pix_fmt yuv422p10le in.mkv");
    const Outcome outcome = vulcine("bench in.mkv --ffmpeg ffmpeg --no-ffmpeg-vulkan --seconds 0");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("decode +FFmpeg CPU +[0-9].*encode +FFmpeg CPU +[0-9]"));
}

TEST_F(Bench, FailsWhenThePeerSeesOtherPixels) {
    makeClip(3, "-c:v ffv1 in.mkv");
    writeText("peer", "#!/bin/sh\nffmpeg \"$@\" | sed '/^0,/s/.$/x/'\n");
    fs::permissions("peer", fs::perms::owner_all);
    EXPECT_TRUE(ended(vulcine("bench in.mkv --ffmpeg ./peer --seconds 0"), 1, {"wrong pixels"}));
}

}  // namespace
}  // namespace vulcine::test
