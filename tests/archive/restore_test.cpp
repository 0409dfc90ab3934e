// Where a restore writes, and what an interrupted job leaves.

#include <fcntl.h>
#include <sys/resource.h>

#include <fmt/core.h>

#include "archive/folders.hpp"
#include "archive/writer.hpp"

namespace vulcine::test {
namespace {

/// An archive with sound hashes and any names. An entry with a target is a link.
void forge(const std::string& folder, const std::vector<std::pair<std::string, std::string>>& entries) {
    put("content", "forged");
    const media::File file("forged.mkv", O_RDWR | O_CREAT | O_TRUNC, "forged.mkv");
    const media::File spool("spool", O_RDWR | O_CREAT | O_TRUNC, "spool");
    media::Journal journal;
    archive::Writer writer(file, spool, {1, folder, entries.size()}, journal);
    for (const auto& [name, target] : entries) {
        if (!target.empty()) writer.add({.kind = archive::Kind::Link, .name = name, .target = target});
    }
    writer.endSegment();
    for (const auto& [name, target] : entries) {
        if (target.empty()) writer.addVerbatim({.name = name, .size = 6}, {"content", O_RDONLY, "content"});
    }
    writer.finish();
}

TEST_F(Archive, RefusesNamesThatLeadOutside) {
    fs::create_directories("outside");
    forge("scan", {{"../../outside/a", ""},
                   {"sub/../../../outside/b", ""},
                   {std::string("c\0d", 3), ""},
                   {"good", ""}});
    EXPECT_TRUE(ended(vulcine("restore forged.mkv back"), 1,
                      {"outside/a' is not within", "outside/b' is not within"}));
    EXPECT_THAT(listing("back"), ElementsAre("good"));

    forge(fs::absolute("outside"), {{"a", ""}});
    EXPECT_TRUE(ended(vulcine("restore forged.mkv absolute"), 1, {"is not within"}));
    EXPECT_THAT(listing("outside"), IsEmpty());
}

TEST_F(Archive, NeverWritesThroughALink) {
    fs::create_directories("outside");
    const std::string outside = fs::absolute("outside");
    for (const char* target : {"", "anything"}) {
        forge("scan", {{"link", outside}, {"link/a", target}});
        EXPECT_TRUE(ended(vulcine("restore -y forged.mkv back"), 1, {"back/link"}));
    }

    forge("scan", {{"sub/a", ""}});
    fs::create_directory("back");
    fs::create_symlink(outside, "back/sub");
    EXPECT_TRUE(ended(vulcine("restore -y forged.mkv back"), 1, {"back/sub is in the way"}));

    forge("scan", {{"a", ""}});
    fs::create_symlink(outside + "/a", "back/a");
    EXPECT_TRUE(ended(vulcine("restore forged.mkv back"), 1, {"-y overwrites"}));
    EXPECT_TRUE(ended(vulcine("restore -y forged.mkv back"), 0));
    EXPECT_FALSE(fs::is_symlink("back/a"));
    EXPECT_THAT(listing("outside"), IsEmpty());
}

TEST_F(Archive, OverwritesOnlyWhenTold) {
    putScans("scan/reel", 3);
    store("scan", "a.mkv");
    put("back/reel/f_0002.dpx", "precious");
    put("back/other", "stays");
    const Tree before = treeOf("back");
    EXPECT_TRUE(ended(vulcine("restore a.mkv back"), 1, {"f_0002.dpx exists; -y overwrites"}));
    EXPECT_EQ(treeOf("back"), before);
    EXPECT_TRUE(ended(vulcine("restore a.mkv back/ -y"), 0));
    put("scan/other", "stays");
    EXPECT_EQ(treeOf("back"), treeOf("scan"));

    forge("scan", {{"forged.mkv", ""}});
    EXPECT_TRUE(ended(vulcine("restore forged.mkv . -y"), 2, {"is the archive"}));
}

TEST_F(Archive, TheManifestMayLieWithinTheRestoredFolder) {
    putScans("scan", 2);
    put("scan/sums.md5", "the scanner's own");
    store("scan", "a.mkv");
    EXPECT_TRUE(ended(vulcine("restore a.mkv back/ -y --manifest back/sums.md5"), 2, {"another name"}));
    EXPECT_FALSE(fs::exists("back"));
    ASSERT_TRUE(ended(vulcine("restore a.mkv back --manifest back/new.md5"), 0));
    EXPECT_THAT(listing("back"), ElementsAre("f_0001.dpx", "f_0002.dpx", "new.md5", "sums.md5"));
}

TEST_F(Archive, RestoresARangeOfFrames) {
    putScans("scan", 5);
    put("scan/sound.wav", makeWav());
    store("scan", "a.mkv");
    ASSERT_TRUE(ended(vulcine("restore a.mkv back --frames 1:3"), 0));
    EXPECT_THAT(listing("back"), ElementsAre("f_0002.dpx", "f_0003.dpx"));
    ASSERT_TRUE(ended(vulcine("restore a.mkv back --frames 4:"), 0));
    EXPECT_EQ(readFile("back/f_0005.dpx"), readFile("scan/f_0005.dpx"));
    EXPECT_TRUE(ended(vulcine("restore a.mkv none --frames 5:9"), 2, {"no frame in that range"}));
    EXPECT_FALSE(fs::exists("none"));
}

TEST_F(Archive, LargeTrailersDoNotPileUpInMemory) {
    if (!thorough()) GTEST_SKIP() << "VULCINE_TEST_THOROUGH is not set";
    putScans("scan", 130);
    for (const fs::directory_entry& entry : fs::directory_iterator("scan")) fs::resize_file(entry, 20 << 20);
    store("scan", "a.mkv");
    ASSERT_TRUE(ended(vulcine("verify a.mkv"), 0));
    rusage usage{};
    ASSERT_EQ(getrusage(RUSAGE_CHILDREN, &usage), 0);
    EXPECT_LT(usage.ru_maxrss, 1200 << 10);
}

TEST_F(Archive, AFullDiskLeavesNothing) {
    putScans("scan", 2);
    // The limit cannot be small: a software device keeps its memory in a file.
    put("scan/large.bin", Data(40 << 20));
    store("scan", "whole.mkv");
    EXPECT_TRUE(ended(shell("ulimit -f 32000; \"$@\" archive scan a.mkv"), 1, {"a.mkv: File too large"}));
    EXPECT_TRUE(ended(shell("ulimit -f 32000; \"$@\" restore whole.mkv back"), 1, {"File too large"}));
    EXPECT_THAT(listing(), ElementsAre("scan", "whole.mkv"));
}

TEST_F(Archive, AKillLeavesNothingThatLooksComplete) {
    putScans("scan", 100, {.width = 64, .height = 32});
    store("scan", "whole.mkv");
    for (const int polls : {0, 10, 30, 90}) {
        // The count starts once the job has its hidden folder.
        const auto killed = [&](const char* arguments) {
            shell(
                fmt::format("\"$@\" {} & while kill -0 $! && ! ls -d out/.vulcine-*; do :; done; "
                            "for i in $(seq {}); do sleep 0.002; done; kill -KILL $!; wait",
                            arguments, polls));
        };
        fs::remove_all("out");
        killed("archive scan out/a.mkv");
        EXPECT_TRUE(!fs::exists("out/a.mkv") || readFile("out/a.mkv") == readFile("whole.mkv"));
        fs::remove_all("out");
        killed("restore whole.mkv out/back");
        EXPECT_TRUE(!fs::exists("out/back") || treeOf("out/back") == treeOf("scan"));
    }
}

TEST_F(Archive, RestoresTheFirstFormat) {
    ASSERT_TRUE(ended(vulcine({"restore", fixture("format1.mkv"), "back", "--manifest", "back.md5"}), 0));
    EXPECT_EQ(readFile("back.md5"), readFile(fixture("format1.md5")));
    EXPECT_EQ(shell("cd back && md5sum --strict -c ../back.md5").status, 0);
    EXPECT_TRUE(fs::is_empty("back/empty"));
    EXPECT_EQ(fs::read_symlink("back/latest"), "rgb10");
}

}  // namespace
}  // namespace vulcine::test
