// `hash` against FFmpeg, and other people's files through the whole program.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

std::string withoutSoftware(std::string text) {
    const size_t start = text.find("#software");
    return start == std::string::npos ? text : text.erase(start, text.find('\n', start) - start);
}

class Hash : public Cli {
protected:
    static void expectSameAsFfmpeg(const std::string& input, const Words& ours = {},
                                   const Words& theirs = {}) {
        const Outcome outcome = vulcine(Words{"hash", input, "--no-fallback"} + ours);
        ASSERT_TRUE(ended(outcome, 0)) << input;
        for (const std::string& program : ffmpegs()) {
            const Data lines =
                ffmpeg(program, Words{"-i", input, "-map", "0:v:0"} + theirs + words("-f framemd5 -"));
            EXPECT_EQ(withoutSoftware(outcome.out), withoutSoftware({lines.begin(), lines.end()}))
                << input << ", " << program;
        }
    }
};

TEST_F(Hash, IsFfmpegsFramemd5) {
    makeClip(40, "-pix_fmt yuv422p10le -c:v ffv1 -vf setsar=16/15 a.mkv", ":r=24000/1001");
    makeClip(40, "-pix_fmt gray -c:v ffv1 b.mkv", ":r=60000/1001");
    makeClip(3, "-pix_fmt bgra -c:v ffv1 a.mov");
    makeClip(3, "-pix_fmt yuv410p -c:v ffv1 a.avi");
    makeClip(3, "-pix_fmt rgb48be -c:v rawvideo a.nut");
    makeClip(3, "-pix_fmt yuv420p a.y4m");
    makeClip(3, "-pix_fmt gbrp12le %d.dpx");
    for (const char* name : {"a.mkv", "b.mkv", "a.mov", "a.avi", "a.nut", "a.y4m", "%d.dpx", "1.dpx"})
        expectSameAsFfmpeg(name);
    expectSameAsFfmpeg("a.nut", {"--pix-fmt", "gbrp16le"}, {"-pix_fmt", "gbrp16le"});
}

TEST_F(Hash, InJson) {
    makeScans(2);
    const Outcome outcome = vulcine("hash scans --json");
    EXPECT_EQ(jsonAt(outcome.out, "/hashes/1/md5"), md5(pixels("scans/r_0011.dpx")));
}

TEST_F(Hash, CorpusFfv1) {
    const auto files = corpus("ffv1");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (const CorpusFile& file : files) {
        SCOPED_TRACE(file.path);
        const Outcome outcome = vulcine({"convert", file.path, "a.raw", "-y", "--no-fallback"});
        ASSERT_TRUE(ended(outcome, 0));
        EXPECT_EQ(md5(readFile("a.raw")), file.md5);
        expectSameAsFfmpeg(file.path);
    }
}

/// Turns over each of a picture's three planes.
Data flipped(const Data& picture, size_t height) {
    Data result;
    for (size_t row = 0; row < 3 * height; ++row) {
        const Data line = part(picture, row / height * height + height - 1 - row % height, 1, 3 * height);
        result.insert(result.end(), line.begin(), line.end());
    }
    return result;
}

TEST_F(Hash, CorpusDpx) {
    const auto files = corpus("dpx");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (const CorpusFile& file : files) {
        SCOPED_TRACE(file.path);
        ASSERT_TRUE(ended(vulcine({"convert", file.path, "a.raw", "-y", "--no-fallback"}), 0));
        // The manifest has the rows of bottom-up files as they are stored.
        const bool bottomUp = file.exercises.find("orientation field not 0") != std::string::npos;
        EXPECT_EQ(md5(bottomUp ? flipped(readFile("a.raw"), file.height) : readFile("a.raw")), file.md5);
    }
}

}  // namespace
}  // namespace vulcine::test
