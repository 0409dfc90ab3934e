// An output is whole or absent, and harms nothing else.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

using Output = Cli;

TEST_F(Output, NothingIsOverwrittenWithoutY) {
    makeScans(3);
    writeText("a.mkv", "old");
    writeText("out/0011.dpx", "old");
    EXPECT_TRUE(ended(vulcine("convert scans a.mkv"), 1, {"a.mkv exists", "-y"}));
    EXPECT_TRUE(ended(vulcine("convert scans out/%04d.dpx"), 1, {"0011.dpx exists", "-y"}));
    EXPECT_EQ(fs::file_size("a.mkv"), 3);
    EXPECT_THAT(listing("out"), ElementsAre("0011.dpx"));
    ASSERT_TRUE(ended(vulcine("-y convert scans a.mkv"), 0));
    ASSERT_TRUE(ended(vulcine("convert scans out/%04d.dpx -y"), 0));
    EXPECT_TRUE(sameBytes(pixels("out/%04d.dpx"), pixels("a.mkv")));
    EXPECT_EQ(listing("out").size(), 3);
}

TEST_F(Output, OldOutputSurvivesAFailedRun) {
    makeScans(3);
    fs::resize_file("scans/r_0012.dpx", 3000);
    writeText("out/a.mkv", "old");
    writeText("out/0010.dpx", "old");
    EXPECT_TRUE(ended(vulcine("convert scans out/a.mkv -y"), 1));
    EXPECT_TRUE(ended(vulcine("convert scans out/%04d.dpx -y"), 1));
    EXPECT_THAT(listing("out"), ElementsAre("0010.dpx", "a.mkv"));
    EXPECT_EQ(fs::file_size("out/a.mkv") + fs::file_size("out/0010.dpx"), 6);
}

TEST_F(Output, IsNeverAnInput) {
    makeScans(2);
    makeClip(2, "-c:v ffv1 in.mkv");
    fs::create_symlink("in.mkv", "link.mkv");
    EXPECT_TRUE(ended(vulcine("convert in.mkv ./in.mkv -y"), 2, {"is an input"}));
    EXPECT_TRUE(ended(vulcine("convert in.mkv link.mkv -y"), 2, {"is an input"}));
    EXPECT_TRUE(ended(vulcine(words("convert - in.mkv -y"), "in.mkv"), 2, {"is an input"}));
    EXPECT_TRUE(ended(vulcine("convert scans scans/r_%04d.dpx -y"), 2, {"is an input"}));
    EXPECT_EQ(listing("scans").size(), 2);
}

TEST_F(Output, StaleFramesDoNotJoinANewReel) {
    makeClip(2, "-pix_fmt gray -c:v ffv1 in.mkv");
    writeText("out/0.dpx", "old");
    writeText("out/2.dpx", "old");
    EXPECT_TRUE(ended(vulcine("convert in.mkv out/%d.dpx -y"), 1, {"out/2.dpx", "another reel"}));
    EXPECT_EQ(fs::file_size("out/0.dpx"), 3);
    EXPECT_TRUE(
        ended(vulcine("convert in.mkv out/%d.dpx --frames 1:2 --start-number 1"), 0, {"there before"}));
    EXPECT_THAT(listing("out"), ElementsAre("0.dpx", "1.dpx", "2.dpx"));
}

TEST_F(Output, FullDisk) {
    makeScans(20);
    // The limit cannot be small: a software device keeps its memory in a file.
    ff("-f lavfi -i anullsrc=r=192000:cl=7.1:d=6 -c:a pcm_s32le scans/sound.wav");
    for (const std::string output : {"a.mkv", "%04d.dpx"}) {
        EXPECT_TRUE(ended(shell("ulimit -f 32000; \"$@\" convert scans out/" + output), 1,
                          {"out/", "File too large"}));
        EXPECT_THAT(listing(), ElementsAre("scans"));
    }
    fs::create_symlink("/dev/full", "full.mkv");
    EXPECT_TRUE(ended(vulcine("convert scans full.mkv"), 1, {"full.mkv", "No space left"}));
    EXPECT_TRUE(fs::is_symlink("full.mkv"));
    fs::create_symlink("/dev/full", "full.dpx");
    EXPECT_TRUE(ended(vulcine("convert scans/r_0010.dpx full.dpx"), 1, {"full.dpx", "No space left"}));
    EXPECT_TRUE(ended(shell("\"$@\" hash scans > full.mkv"), 1, {"standard output"}));
}

TEST_F(Output, ClosedPipe) {
    makeScans(200);
    EXPECT_TRUE(ended(shell("set -o pipefail; \"$@\" convert scans - | head -c 10"), 1, {"Broken pipe"}));
}

/// Feeds some frames to a job, and runs `action` once it has begun to write and waits for more.
std::string midway(const std::string& output, const std::string& action) {
    return "mkfifo pipe; \"$@\" convert pipe out/" + output +
           " & exec 3>pipe; cat in.y4m >&3; "
           "until compgen -G 'out/.vulcine-*' >/dev/null || ! kill -0 $!; do sleep 0.02; done; rm pipe; " +
           action + "; wait $!";
}

TEST_F(Output, Interrupted) {
    makeClip(100, "-pix_fmt yuv444p in.y4m");
    EXPECT_TRUE(ended(shell(midway("a.mkv", "kill -INT $!")), 1, {"interrupted"}));
    EXPECT_TRUE(ended(shell(midway("%d.dpx", "kill -TERM $!")), 1, {"interrupted"}));
    EXPECT_THAT(listing(), ElementsAre("in.y4m"));
}

TEST_F(Output, AFileThatAppearsMeanwhileIsKept) {
    makeClip(100, "-pix_fmt yuv444p in.y4m");
    EXPECT_TRUE(ended(shell(midway("%d.dpx", "echo new > out/50.dpx; exec 3>&-")), 1, {"50.dpx exists"}));
    EXPECT_THAT(listing("out"), ElementsAre("50.dpx"));
}

}  // namespace
}  // namespace vulcine::test
