// Arguments, reports and the small commands.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

using Commands = Cli;

TEST_F(Commands, UsageErrorsExitWith2) {
    makeScans(1);
    for (const char* arguments :
         {"", "transmogrify", "convert scans", "convert scans a.xyz", "convert scans a.avi",
          "convert scans out/", "convert scans a.mkv --codec dpx", "convert scans a.mkv --pix-fmt nothing",
          "convert scans a.mkv --frames 3:2", "convert scans a.mkv --frames 3",
          "convert scans a.mkv --frames 1:", "convert scans a.mkv --fps 0", "convert scans a.mkv --fps 24x",
          "convert scans a.mkv --slices many", "convert scans a.mkv --gpu-memory lots",
          "convert scans a.mkv --start-number -1", "probe scans --input-size 4x4",
          "hash scans --unheard-of"}) {
        EXPECT_TRUE(ended(vulcine(arguments), 2, {"vulcine: "})) << arguments;
    }
    EXPECT_THAT(listing(), ElementsAre("scans"));
}

TEST_F(Commands, HelpAndVersion) {
    EXPECT_THAT(vulcine("--version").out, testing::MatchesRegex("vulcine [0-9.]+\n"));
    EXPECT_THAT(vulcine("convert --help").out,
                testing::AllOf(HasSubstr("--slices"), HasSubstr("--packing"), HasSubstr("--gpu-memory")));
}

TEST_F(Commands, Reports) {
    makeScans(3);
    const Outcome quiet = vulcine("--quiet convert scans a.mkv");
    EXPECT_EQ(quiet.status, 0);
    EXPECT_THAT(quiet.out + quiet.err, IsEmpty());
    EXPECT_TRUE(ended(vulcine("convert scans b.mkv --timings"), 0,
                      {device().info().name, "upload", "read", "write"}));

    const std::string json = vulcine("--gpu-memory 0.25G convert scans c.mkv --json --timings").out;
    EXPECT_EQ(jsonAt(json, "/frames"), "3");
    EXPECT_EQ(jsonAt(json, "/output/bytes"), std::to_string(fs::file_size("c.mkv")));
    EXPECT_EQ(jsonAt(json, "/output/coded_by"), "device");
    EXPECT_THAT(jsonAt(json, "/timings/host"), HasSubstr("read"));
    EXPECT_THAT(jsonAt(vulcine("convert scans c.mkv --json").out, "/error"), HasSubstr("exists"));
}

TEST_F(Commands, ProbeNeedsNoDevice) {
    makeScans(4);
    const Outcome outcome = shell("VK_DRIVER_FILES=none VK_ICD_FILENAMES=none \"$@\" probe scans");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_THAT(outcome.out, testing::AllOf(testing::ContainsRegex("frames +4"),
                                            testing::ContainsRegex("case +"), HasSubstr("gbrp10le")));
}

TEST_F(Commands, StrangeBytesAreTamed) {
    const std::string name = "caf\xc3\xa9\x1b[2J\xff\xc2\x9b.mkv";
    ffmpeg("ffmpeg", words("-f lavfi -i testsrc=s=64x48 -frames:v 1 -c:v ffv1") +
                         Words{"-metadata", "title=" + name, name});
    const std::string tamed = "caf\xc3\xa9\\x1b[2J\\xff\\xc2\\x9b.mkv";
    for (const Outcome& outcome :
         {vulcine({"probe", name}), vulcine({"hash", name}), vulcine({"probe", name + "x"})}) {
        EXPECT_THAT(outcome.out + outcome.err, testing::AllOf(HasSubstr(tamed), Not(HasSubstr("\x1b"))));
    }
    EXPECT_EQ(jsonAt(vulcine({"probe", name, "--json"}).out, "/tags/title"),
              "caf\xc3\xa9\x1b[2J\xef\xbf\xbd\xc2\x9b.mkv");
}

TEST_F(Commands, Devices) {
    EXPECT_THAT(vulcine("devices").out, HasSubstr(device().info().name));
    EXPECT_EQ(jsonAt(vulcine("devices --json").out,
                     "/devices/" + std::to_string(device().info().index) + "/problem"),
              "null");
}

TEST_F(Commands, Demo) {
    const Outcome outcome = shell("TMPDIR=$PWD \"$@\" demo");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("identical"), HasSubstr("fps"), HasSubstr("MB")));
    EXPECT_THAT(listing(), IsEmpty());
}

}  // namespace
}  // namespace vulcine::test
