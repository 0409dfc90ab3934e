// Which files make a reel.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "cli/program.hpp"
#include "media/sequence.hpp"

namespace vulcine::test {
namespace {

using media::NamePattern;
using Names = Cli;

/// Any bytes that a visible file name may hold, but for `d`, which could make a pattern.
std::string anyText() {
    const auto byte =
        rc::gen::suchThat(rc::gen::arbitrary<char>(), [](char c) { return c != 0 && c != '/' && c != 'd'; });
    return *rc::gen::resize(40, rc::gen::container<std::string>(byte));
}

RC_GTEST_PROP(Pattern, FindsTheNumberThatItWrote, ()) {
    const std::string prefix = anyText();
    const std::string suffix = anyText() + ".Tif";
    const auto digits = *rc::gen::inRange<size_t>(1, 12);
    const auto number = *rc::gen::inRange<int64_t>(0, 1'000'000'000'000);
    const auto pattern = NamePattern::parse(prefix + "%0" + std::to_string(digits) + "d" + suffix);
    RC_ASSERT(pattern.has_value());
    RC_ASSERT(pattern->name(number).size() ==
              prefix.size() + std::max(digits, std::to_string(number).size()) + suffix.size());
    RC_ASSERT(pattern->match(pattern->name(number)).value_or(-1) == number);
    RC_ASSERT(!NamePattern::parse(prefix + suffix).has_value());
}

RC_GTEST_PROP(Folder, ListsFramesInOrderWhateverSurroundsTheirNumbers, ()) {
    const TempDir folder;
    const NamePattern pattern{"a" + anyText() + "_", *rc::gen::inRange<size_t>(0, 7),
                              "_" + anyText() + ".dpx"};
    const auto first = *rc::gen::element<int64_t>(0, 7, 95, 86399);
    const auto count = *rc::gen::inRange<int64_t>(2, 15);
    for (int64_t i = 0; i < count; ++i) writeFile(folder / pattern.name(first + i), {});
    media::Journal journal;
    const media::Sequence sequence = media::findSequence(folder.path(), journal).value();
    RC_ASSERT(sequence.frameCount() == count);
    for (int64_t i = 0; i < count; ++i)
        RC_ASSERT(sequence.pathOf(i).string() == (folder / pattern.name(first + i)).string());
}

TEST_F(Names, UntidyFoldersAreOrdinary) {
    makeScans(3);
    const Data original = pixels("scans/r_%04d.dpx");
    const fs::path folder = "Bobine n\xc2\xb0 1 [100%d] \xff";
    fs::create_directories(folder / "proxy 1.dpx");
    for (int i = 0; i < 3; ++i) {
        const std::string name = "\xc3\xa9t\xe9 [2] 5% " + std::to_string(9 + i) + (i == 1 ? ".dpx" : ".DPX");
        fs::copy_file("scans/r_001" + std::to_string(i) + ".dpx", folder / name);
        writeText(folder / ("._" + name), "twin");
        writeText(folder / (name + ".md5"), "sum");
    }
    for (const char* stray : {".DS_Store", "Thumbs.db", "notes 2.txt", "poster.jpg"})
        writeText(folder / stray, "stray");
    for (const fs::path& input : {folder, folder / "\xc3\xa9t\xe9 [2] 5% %d.dpx"}) {
        ASSERT_TRUE(ended(vulcine({"convert", input, "100%done [1].raw", "-y"}), 0));
        EXPECT_TRUE(sameBytes(readFile("100%done [1].raw"), original));
    }
}

TEST_F(Names, TwoSequencesNeedAPattern) {
    makeScans(2);
    fs::copy_file("scans/r_0010.dpx", "scans/s_0012.dpx");
    EXPECT_TRUE(ended(vulcine("probe scans"), 1, {"more than one sequence", "s_0012.dpx"}));
    EXPECT_EQ(jsonAt(vulcine("probe scans/r_%04d.dpx --json").out, "/frames"), "2");
    for (const char* name : {"two/r1_01.dpx", "two/r1_02.dpx", "two/r2_03.dpx"}) writeText(name, "");
    EXPECT_TRUE(ended(vulcine("probe two"), 1, {"more than one sequence"}));
}

TEST_F(Names, DuplicateNumber) {
    makeScans(2);
    fs::copy_file("scans/r_0010.dpx", "scans/r_10.dpx");
    EXPECT_TRUE(ended(vulcine("probe scans"), 1, {"r_0010.dpx and r_10.dpx have the same number"}));
}

TEST_F(Names, Numbering) {
    makeScans(3);
    ASSERT_TRUE(ended(vulcine("convert scans a.mov --codec ffv1"), 0));
    ASSERT_TRUE(ended(vulcine("convert a.mov kept/%d.dpx --frames 1:"), 0));
    EXPECT_THAT(listing("kept"), ElementsAre("11.dpx", "12.dpx"));
    ASSERT_TRUE(ended(vulcine("convert a.mov chosen/%02d.dpx --start-number 99"), 0));
    EXPECT_THAT(listing("chosen"), ElementsAre("100.dpx", "101.dpx", "99.dpx"));
    makeClip(1, "-pix_fmt gray -c:v ffv1 b.mkv");
    ASSERT_TRUE(ended(vulcine("convert b.mkv untagged/%d.dpx"), 0));
    EXPECT_THAT(listing("untagged"), ElementsAre("0.dpx"));
}

}  // namespace
}  // namespace vulcine::test
