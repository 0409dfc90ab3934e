// Damage must be named, and must leave nothing behind.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class BadInput : public Cli {
protected:
    static testing::AssertionResult refused(const std::string& input, const Words& said) {
        const Words before = listing();
        const Outcome outcome = vulcine(words("convert " + input + " out/reel.mkv"));
        EXPECT_EQ(listing(), before);
        return ended(outcome, 1, said);
    }

    /// Flips a byte in the last slice of frame 3 of 6.
    static void makeCrcError() {
        makeClip(6, "-pix_fmt yuv444p -c:v ffv1 -level 3 -g 1 -slices 4 -slicecrc 1 in.mov");
        const std::string next = words(entries("in.mov", "packet=pos")).at(4);
        Data file = readFile("in.mov");
        file.at(std::stoul(next) - 20) ^= 1;
        writeFile("./in.mov", file);
    }
};

TEST_F(BadInput, GapIsFoundBeforeAnyWork) {
    makeScans(8);
    for (const char* name : {"scans/r_0012.dpx", "scans/r_0015.dpx", "scans/r_0016.dpx"}) fs::remove(name);
    EXPECT_TRUE(refused("scans", {"scans/r_0012.dpx: frame 2: the file is missing", "r_0015.dpx: frame 5"}));
    EXPECT_THAT(vulcine("hash scans").out, IsEmpty());
    EXPECT_TRUE(ended(vulcine("convert scans a.mkv --frames 3:5"), 0));
}

TEST_F(BadInput, EmptyOrCutFrame) {
    makeScans(4);
    fs::resize_file("scans/r_0012.dpx", 5000);
    EXPECT_TRUE(refused("scans", {"r_0012.dpx: frame 2"}));
    fs::resize_file("scans/r_0012.dpx", 0);
    EXPECT_TRUE(refused("scans", {"r_0012.dpx: frame 2: the file is empty"}));
    fs::resize_file("scans/r_0010.dpx", 0);
    EXPECT_TRUE(refused("scans", {"r_0010.dpx: frame 0: the file is empty"}));
}

TEST_F(BadInput, ChangeOfSizeOrDepth) {
    makeScans(4);
    makeClip(1, "-pix_fmt gbrp10le -s 32x48 scans/r_0012.dpx");
    EXPECT_TRUE(refused("scans", {"r_0012.dpx: frame 2", "32x48"}));
    makeClip(1, "-pix_fmt gbrp12le scans/r_0012.dpx");
    EXPECT_TRUE(refused("scans", {"r_0012.dpx: frame 2"}));
}

TEST_F(BadInput, ChangeOfSizeThroughLibavcodec) {
    makeClip(3, "-pix_fmt rgb24 %d.png");
    makeClip(1, "-pix_fmt rgb24 -s 32x48 3.png");
    EXPECT_TRUE(refused("%d.png", {"3.png: frame 2", "32x48"}));
    ff("-i %d.png -c copy in.mov");
    EXPECT_TRUE(refused("in.mov", {"in.mov: frame 2", "32x48"}));
    fs::resize_file("2.png", 200);
    EXPECT_TRUE(refused("%d.png", {"2.png: frame 1"}));
}

TEST_F(BadInput, DecodeErrorInLibavcodec) {
    makeClip(10, "-c:v mpeg4 -q:v 2 in.mov");
    Data file = readFile("in.mov");
    std::fill_n(file.begin() + 1000, 300, 0);
    writeFile("./in.mov", file);
    EXPECT_TRUE(refused("in.mov", {"in.mov: frame"}));
}

TEST_F(BadInput, CrcErrorNamesItsSlice) {
    makeCrcError();
    EXPECT_TRUE(refused("in.mov", {"in.mov: frame 3: slice 3: ", "CRC"}));
    const Outcome outcome = vulcine("hash in.mov --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(jsonAt(outcome.out, "/ok"), "false");
    EXPECT_EQ(jsonAt(outcome.out, "/damage/0/slice"), "3");
}

TEST_F(BadInput, SalvageKeepsTheOtherFrames) {
    makeCrcError();
    ASSERT_TRUE(ended(vulcine("convert in.mov a.raw --salvage --quiet"), 1, {"frame 3: slice 3"}));
    makeClip(6, "-pix_fmt yuv444p -f rawvideo good.raw");
    EXPECT_TRUE(sameBytes(part(readFile("a.raw"), 0, 3, 6), part(readFile("good.raw"), 0, 3, 6)));
    EXPECT_TRUE(sameBytes(part(readFile("a.raw"), 4, 2, 6), part(readFile("good.raw"), 4, 2, 6)));
}

TEST_F(BadInput, SalvageKeepsTimeWithBlackFrames) {
    makeScans(5);
    Data expected = pixels("scans/r_%04d.dpx");
    const ptrdiff_t size = std::ssize(expected) / 5;
    for (const int frame : {0, 3}) std::fill_n(expected.begin() + frame * size, size, 0);
    fs::resize_file("scans/r_0010.dpx", 0);
    fs::remove("scans/r_0013.dpx");
    const Outcome outcome = vulcine("convert scans a.mkv --salvage --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(jsonAt(outcome.out, "/damage/0/file"), "scans/r_0010.dpx");
    EXPECT_EQ(jsonAt(outcome.out, "/damage/1/frame"), "3");
    EXPECT_TRUE(sameBytes(pixels("a.mkv"), expected));
}

TEST_F(BadInput, CutContainers) {
    for (const std::string clip : {"-c:v ffv1 in.mkv", "-c:v ffv1 -movflags faststart in.mov",
                                   "-c:v ffv1 in.avi", "-c:v ffv1 in.nut", "in.y4m"}) {
        const std::string name = words(clip).back();
        SCOPED_TRACE(name);
        makeClip(20, "-pix_fmt yuv420p " + clip);
        const Words starts = words(entries(name, "packet=pos"));
        const Words sizes = words(entries(name, "packet=size"));
        fs::resize_file(name, std::stoul(starts.at(15)) + 100);
        EXPECT_TRUE(refused(name, {name + ": frame 1"}));
        EXPECT_TRUE(ended(shell("cat " + name + " | \"$@\" hash -"), 1, {"standard input"}));
        ASSERT_TRUE(ended(vulcine({"convert", name, "a.raw", "-y", "--salvage"}), 1));
        EXPECT_GE(fs::file_size("a.raw"), 15 * 64 * 48 * 3 / 2);
        // Y4M has nothing that shows a cut between frames.
        if (name == "in.y4m") continue;
        fs::resize_file(name, std::stoul(starts.at(10)) + std::stoul(sizes.at(10)));
        EXPECT_TRUE(refused(name, {name}));
    }
}

TEST_F(BadInput, CutRawFrameAndCutSound) {
    writeFile("./in.raw", Data(250));
    EXPECT_TRUE(refused("in.raw --input-size 10x10 --input-pix-fmt gray", {"in.raw: frame 2"}));
    makeScans(2);
    ff("-f lavfi -i sine=d=1 scans/sound.wav");
    fs::resize_file("scans/sound.wav", 40000);
    EXPECT_TRUE(refused("scans", {"sound.wav", "cut short"}));
}

TEST_F(BadInput, NotVideo) {
    writeText("empty.mkv", "");
    writeText("notes.mkv", std::string(3000, 'x'));
    ff("-f lavfi -i sine=d=0.1 sound.wav");
    fs::create_directory("folder");
    for (const char* name :
         {"missing.mkv", "empty.mkv", "notes.mkv", "sound.wav", "folder", "folder/%04d.dpx"}) {
        EXPECT_TRUE(refused(name, {name}));
    }
}

TEST_F(BadInput, OversizedPictures) {
    writeText("wide.y4m", "YUV4MPEG2 W32770 H2 F25:1 Cmono\nFRAME\n");
    EXPECT_TRUE(refused("wide.y4m", {"32770"}));
    EXPECT_TRUE(refused("wide.y4m --input-size 30000x30000 --input-pix-fmt gray", {"30000"}));
    makeScans(1);
    Data file = readFile("scans/r_0010.dpx");
    std::fill_n(file.begin() + 772, 8, 1);
    writeFile("scans/r_0010.dpx", file);
    EXPECT_TRUE(refused("scans", {"r_0010.dpx", "16843009"}));
}

TEST_F(BadInput, APathIsNeverAProtocol) {
    makeClip(2, "-c:v ffv1 in.mkv");
    EXPECT_TRUE(refused("file:in.mkv", {"No such file"}));
    ASSERT_TRUE(ended(vulcine("convert in.mkv pipe:1.mkv"), 0));
    EXPECT_EQ(jsonAt(vulcine("probe pipe:1.mkv --json").out, "/frames"), "2");
}

TEST_F(BadInput, AnInputOpensNoOtherFile) {
    makeClip(2, "-c:v mpeg2video in.ts");
    writeText("list.txt", "ffconcat version 1.0\nfile in.ts\n");
    writeText("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nin.ts\n#EXT-X-ENDLIST\n");
    EXPECT_TRUE(ended(vulcine("probe in.ts"), 0));
    EXPECT_TRUE(refused("list.txt", {"list.txt"}));
    EXPECT_TRUE(refused("list.m3u8", {"list.m3u8"}));
}

}  // namespace
}  // namespace vulcine::test
