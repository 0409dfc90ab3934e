// Both directions with the real RAWcooked, which VULCINE_TEST_RAWCOOKED names.

#include "archive/folders.hpp"
#include "tiff/files.hpp"

namespace vulcine::test {
namespace {

const std::string program = [] {
    const char* path = std::getenv("VULCINE_TEST_RAWCOOKED");
    return path != nullptr ? fs::absolute(path).string() : "";
}();

class Rawcooked : public Archive {
protected:
    void SetUp() override {
        if (program.empty()) GTEST_SKIP() << "VULCINE_TEST_RAWCOOKED is not set";
    }

    static Outcome rawcooked(const Words& arguments) {
        // With more threads it now and then hangs on tiny files, its own too.
        return run(Words{program, "-y", "--quiet", "-threads", "1"} + arguments);
    }

    static bool restoresOurs() {
        fs::remove_all("cooked");
        const Outcome outcome = rawcooked(words("scan.mkv -o cooked"));
        return outcome.status == 0 && treeOf("cooked/scan") == treeOf("scan");
    }

    /// Has RAWcooked make `theirs.mkv`.
    static testing::AssertionResult cook(const std::string& options) {
        const Words usual{"--bin-name", ffmpegs().back(), "--check-padding", "--no-check"};
        fs::remove("theirs.mkv");
        return ended(rawcooked(usual + words(options + " scan -o theirs.mkv")), 0);
    }

    static void expectWeRestoreTheirs() {
        EXPECT_EQ(faultsOf(restore("theirs.mkv", "back")), "");
        EXPECT_EQ(treeOf("back"), treeOf("scan"));
    }

    /// Makes `scan.mkv`.
    static bool isWarnedOf() {
        return testing::Value(store("scan", "scan.mkv").notes,
                              testing::Contains(HasSubstr("RAWcooked cannot")));
    }

    /// RAWcooked must restore whatever the summary does not warn of. Returns whether there was no warning.
    static bool exchange() {
        const bool promised = !isWarnedOf();
        EXPECT_TRUE(!promised || restoresOurs());
        if (cook("--hash --check")) expectWeRestoreTheirs();
        return promised;
    }
};

TEST_F(Rawcooked, ExchangesTheCorpus) {
    const auto files = corpus("dpx");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (size_t i = 0; i < files.size(); i += thorough() ? 1 : 6) {
        SCOPED_TRACE(files[i].path);
        put("scan/1.dpx", readFile(files[i].path));
        EXPECT_EQ(exchange(), files[i].path.filename() != "0004_OffsetToImageData_000000.dpx");
    }
}

TEST_F(Rawcooked, RestoresOddSizesUnlessTheSummaryWarns) {
    std::vector<DpxFile> files{
        DpxFile({.descriptor = 6, .width = 443, .height = 149, .alignRows = false}).setText(1556, "Scanity"),
        DpxFile({.depth = 12, .packing = 0, .width = 1030, .height = 90}).set(768, 2, 2),
        DpxFile().set(768, 1, 2), DpxFile().set(768, 2, 2), DpxFile({.width = 2, .height = 2})};
    for (const uint8_t descriptor : {6, 50, 51}) {
        for (const auto& [depth, packing] :
             {std::pair<uint32_t, uint16_t>{8, 0}, {10, 1}, {12, 0}, {12, 1}, {16, 0}}) {
            files.emplace_back(DpxSpec{descriptor, depth, packing, true, 341, 77});
        }
    }
    for (size_t i = 0; i < files.size(); ++i) {
        put("scan/1.dpx", files[i].bytes);
        const bool warned = isWarnedOf();
        EXPECT_NE(warned, restoresOurs()) << i;
    }
}

TEST_F(Rawcooked, ExchangesEveryStorageThatItKnows) {
    const std::vector<DpxSpec> specs{
        {50, 8, 0}, {50, 10, 1, false}, {50, 10},    {50, 12, 0},      {50, 12, 1, false}, {50, 16, 0},
        {51, 8, 0}, {51, 10},           {51, 12, 0}, {51, 12},         {51, 16, 0},        {6, 8, 0},
        {6, 10},    {6, 10, 2},         {6, 12, 0},  {6, 16, 0, false}};
    for (DpxSpec spec : specs) {
        // Several slices, whose borders would split the words of 10- and 12-bit rows.
        spec.width = 444;
        spec.height = 150;
        SCOPED_TRACE(testing::PrintToString(spec));
        putScans("scan", 2, spec);
        EXPECT_TRUE(exchange());
    }
}

TEST_F(Rawcooked, ExchangesTiff) {
    for (const TiffSpec& spec : std::vector<TiffSpec>{{3, 8}, {3, 16, true}, {4, 16}, {1, 16}}) {
        for (const char* name : {"scan/1.tif", "scan/2.tif"}) put(name, TiffFile(spec).bytes);
        EXPECT_TRUE(exchange()) << spec.samples << " samples of " << spec.depth << " bits";
    }
}

TEST_F(Rawcooked, ExchangesAWholeFolder) {
    putScans("scan/reel 1", 3, {.width = 32, .height = 16});
    putScans("scan/reel 2", 2, {.width = 32, .height = 16, .seed = 7});
    put("scan/a.wav", makeWav());
    put("scan/b.wav", makeWav({.bits = 16, .rf64 = true}));
    put("scan/c.wav", makeWav({.bits = 8, .channels = 1, .samples = 5001}));
    put("scan/docs/notes.txt", "two reels");
    put("scan/empty.txt", "");
    store("scan", "scan.mkv", true);
    EXPECT_TRUE(restoresOurs());
    // It archives only an RF64 file that is over 4 GB.
    fs::remove("scan/b.wav");
    for (const char* options : {"--hash", "--no-hash", "--hash --output-version 2", "--hash -c:a copy"}) {
        SCOPED_TRACE(options);
        ASSERT_TRUE(cook(options + std::string(" --no-coherency")));
        expectWeRestoreTheirs();
    }
}

TEST_F(Rawcooked, WeRestoreItsAiffAndItsNonKeyFrames) {
    putScans("scan", 4, {.width = 32, .height = 16});
    ff("-f lavfi -i anoisesrc=d=0.1 -c:a pcm_s24be scan/sound.aiff");
    ASSERT_TRUE(cook("--hash --no-coherency -g 3"));
    expectWeRestoreTheirs();
    ASSERT_TRUE(ended(vulcine("restore theirs.mkv some --frames 2:3"), 0));
    EXPECT_THAT(treeOf("some"), ElementsAre(*treeOf("scan").find("f_0003.dpx")));
}

TEST_F(Rawcooked, DamageDoesNotHideItsVersion2) {
    putScans("scan", 2, {.width = 32, .height = 16});
    ASSERT_TRUE(cook("--hash --output-version 2"));
    Data damaged = readFile("theirs.mkv");
    damaged.at(archive::textOf(damaged).rfind("rawcooked")) ^= 1;
    put("damaged.mkv", damaged);
    EXPECT_TRUE(ended(vulcine("verify damaged.mkv"), 1, {"reversibility data is damaged"}));
    restore("damaged.mkv", "back");
    EXPECT_EQ(treeOf("back"), treeOf("scan"));
}

// The fixture was written by RAWcooked 25.12, so these need no program.

TEST_F(Archive, RestoresRawcookedsArchive) {
    ASSERT_TRUE(
        ended(vulcine({"restore", fixture("rawcooked.mkv"), "back"}), 0, {"RAWcooked 25.12", "its MD5"}));
    EXPECT_EQ(shell("cd back && md5sum --strict -c '" + fixture("rawcooked.md5").string() + "'").status, 0);
}

TEST_F(Archive, AFlippedBitInRawcookedsArchiveIsReportedOrHarmless) {
    restore(fixture("rawcooked.mkv"), "whole");
    const Tree original = treeOf("whole");
    const Data whole = readFile(fixture("rawcooked.mkv"));
    const size_t step = thorough() ? 1 : 23;
    for (size_t byte = 0; byte < whole.size(); byte += step) {
        Data damaged = whole;
        damaged[byte] ^= 1U << byte % 8;
        put("damaged.mkv", damaged);
        bool reported = true;
        try {
            reported = !restore("damaged.mkv", "back").faults.empty();
        } catch (const Error&) {
            EXPECT_FALSE(fs::exists("back")) << byte;
        }
        EXPECT_TRUE(reported || treeOf("back") == original) << byte;
    }
}

}  // namespace
}  // namespace vulcine::test
