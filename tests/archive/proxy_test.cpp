// `archive --proxy`.

#include <sys/stat.h>

#include "archive/folders.hpp"

namespace vulcine::test {
namespace {

class Proxy : public Archive {
protected:
    /// Whether p.mov is the very file that `convert` makes.
    static testing::AssertionResult isAsConverted(const std::string& arguments) {
        vulcine(words("convert -y " + arguments + " expected.mov"));
        return sameBytes(readFile("p.mov"), readFile("expected.mov"));
    }
};

TEST_F(Proxy, IsWhatConvertMakesAndLeavesTheArchiveAlone) {
    for (uint32_t frame = 1; frame <= 5; ++frame) {
        DpxFile file({.width = 70, .height = 36, .seed = frame});
        file.set(1920, 0x01020300 + frame).setFloat(1724, 25);
        put("scan/f_" + std::to_string(frame) + ".dpx", file.bytes);
    }
    put("scan/sound.wav", makeWav({.samples = 12000}));
    const Outcome outcome = vulcine("archive scan a.mkv --proxy p.mov --proxy-size 32x18 --json");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_EQ(jsonAt(outcome.out, "/proxy/bytes"), std::to_string(fs::file_size("p.mov")));
    EXPECT_THAT(jsonAt(outcome.out, "/notes"),
                HasSubstr("proxy: the pictures are scaled from 70x36 to 32x18"));
    EXPECT_EQ(entries("p.mov", "stream=profile,width,height,r_frame_rate,nb_frames:stream_tags=timecode"),
              "Proxy,32,18,25/1,5,01:02:03:01");
    EXPECT_TRUE(sameBytes(sound("p.mov"), sound("scan/sound.wav")));
    EXPECT_TRUE(isAsConverted("scan --size 32x18 --profile proxy"));

    store("scan", "plain.mkv");
    EXPECT_TRUE(sameBytes(readFile("a.mkv"), readFile("plain.mkv")));

    ASSERT_TRUE(
        ended(vulcine("archive -y scan a.mkv --proxy p.mov --proxy-profile 4444 --fps 30 --no-verify"), 0,
              {"p.mov: prores 70x36"}));
    EXPECT_TRUE(isAsConverted("scan --profile 4444 --fps 30"));
}

TEST_F(Proxy, ShowsTheFirstSequenceWithItsSound) {
    putScans("scan/one", 3);
    putScans("scan/two", 2, {.width = 20});
    put("scan/one/a.wav", makeWav({.channels = 1}));
    put("scan/two/b.wav", makeWav({.channels = 2}));
    put("scan/mix/c.wav", makeWav({.channels = 6}));
    ASSERT_TRUE(
        ended(vulcine("archive scan a.mkv --proxy p.mov"), 0,
              {"of 2 sequences it shows only that of one/f_0001.dpx", "two/b.wav lies beside another"}));
    EXPECT_EQ(entries("p.mov", "stream=width,nb_frames"), "14,3");
    EXPECT_EQ(entries("p.mov", "stream=channels", "a"), "6\n1");
}

TEST_F(Proxy, HasBlackForWhatIsSalvaged) {
    putScans("scan", 7);
    put("scan/f_0001.dpx", "");
    fs::remove("scan/f_0003.dpx");
    fs::resize_file("scan/f_0005.dpx", 2100);
    put("scan/f_0007.dpx", "");
    ASSERT_TRUE(ended(vulcine("archive scan a.mkv --proxy p.mov --salvage"), 1,
                      {"proxy: black stands in for 4 of its 7 frames"}));
    EXPECT_TRUE(isAsConverted("scan --profile proxy --salvage"));

    fs::rename("scan/f_0006.dpx", "scan/f_900000.dpx");
    EXPECT_TRUE(ended(vulcine("archive scan b.mkv --proxy q.mov --salvage"), 1, {"too many for a proxy"}));
}

TEST_F(Proxy, GoesWhenTheArchiveFails) {
    putScans("scan", 4);
    put("p.mov", "old");
    fs::resize_file("scan/f_0004.dpx", 2100);
    EXPECT_TRUE(ended(vulcine("archive -y scan a.mkv --proxy p.mov"), 1, {"f_0004.dpx"}));
    put("empty/notes.txt", "no frames");
    EXPECT_TRUE(ended(vulcine("archive -y empty a.mkv --proxy p.mov"), 1, {"holds no DPX"}));
    EXPECT_THAT(listing(), ElementsAre("empty", "p.mov", "scan"));
    EXPECT_EQ(fs::file_size("p.mov"), 3);
}

TEST_F(Proxy, HarmsNoOtherFile) {
    putScans("scan", 2);
    put("old.mov", "old");
    put("old.mkv", "old");
    fs::create_symlink("scan/f_0001.dpx", "frame.mov");
    fs::create_symlink("old.mkv", "archive.mov");
    mkfifo("pipe.mov", 0600);
    const Words before = listing();
    const Tree scan = treeOf("scan");
    for (const auto& [arguments, status, said] : std::vector<std::tuple<std::string, int, std::string>>{
             {"a.mkv --proxy old.mov", 1, "-y overwrites"},
             {"a.mkv -y --proxy scan/p.mov", 2, "within the folder"},
             {"a.mkv -y --proxy frame.mov", 2, "within the folder"},
             {"old.mkv -y --proxy archive.mov", 2, "another name"},
             {"a.mkv -y --proxy p.mov --manifest ./p.mov", 2, "another name"},
             {"a.mkv -y --proxy a.mkv", 2, ".mov"},
             {"a.mkv -y --proxy pipe.mov", 2, "no ordinary file"},
             {"a.mkv --proxy p.mov --proxy-profile best", 2, "best"},
             {"a.mkv --proxy-size 8x8", 2, "need --proxy"}}) {
        EXPECT_TRUE(ended(vulcine(words("archive scan " + arguments)), status, {said})) << arguments;
    }
    EXPECT_EQ(listing(), before);
    EXPECT_EQ(treeOf("scan"), scan);
    EXPECT_EQ(readFile("old.mov"), readFile("old.mkv"));
}

}  // namespace
}  // namespace vulcine::test
