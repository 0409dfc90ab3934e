// APV in files. tests/apv has the codec itself.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class ApvFile : public Cli {
protected:
    void SetUp() override {
        makeClip(3, "-c:v rawvideo -pix_fmt yuv422p10le in.nut");
        ASSERT_TRUE(ended(vulcine("convert in.nut a.apv --qp 20"), 0));
        ASSERT_TRUE(ended(vulcine("convert a.apv a.raw --no-fallback"), 0, {"no frame rate"}));
        decoded = readFile("a.raw");
    }

    static size_t startOf(const Data& file, size_t frame) {
        size_t start = 0;
        for (; frame > 0; --frame) start += 4 + (file[start + 2] << 8 | file[start + 3]);
        return start;
    }

    Data decoded;
};

TEST_F(ApvFile, IsReadFromAPipeInPartAndWhenCut) {
    ASSERT_EQ(decoded.size(), 3 * layoutSize("yuv422p10le", 64, 48));
    ASSERT_TRUE(
        ended(shell("cat a.apv | \"$@\" convert - b.raw --frames 1:2 --region 64x48+0+0"), 0, {"region"}));
    EXPECT_EQ(readFile("b.raw"), part(decoded, 1, 1, 3));
    EXPECT_TRUE(ended(vulcine("convert in.nut c.raw --region 8x8+0+0"), 2, {"whole pictures"}));

    fs::resize_file("a.apv", fs::file_size("a.apv") - 10);
    ASSERT_TRUE(ended(vulcine("convert a.apv c.raw --salvage"), 1, {"frame 2", "cut short"}));
    EXPECT_EQ(part(readFile("c.raw"), 0, 2, 3), part(decoded, 0, 2, 3));
}

TEST_F(ApvFile, LosesNoOtherFrameToAWrongSizeOrSignature) {
    const Data sound = readFile("a.apv");
    const size_t second = startOf(sound, 1);
    for (const size_t offset : {0, 2, 3, 5}) {
        Data file = sound;
        file.at(second + offset) ^= 4;
        writeFile("b.apv", file);
        ASSERT_TRUE(ended(vulcine("convert -y b.apv b.raw --salvage"), 1, {"frame 1"})) << offset;
        const Data salvaged = readFile("b.raw");
        for (const size_t frame : {0, 2})
            EXPECT_EQ(part(salvaged, frame, 1, 3), part(decoded, frame, 1, 3)) << offset;
    }
}

TEST_F(ApvFile, BlamesTheFrameWhoseHeaderIsLost) {
    const Data sound = readFile("a.apv");
    const auto expectLost = [&](const Data& file, size_t lost) {
        writeFile("b.apv", file);
        const Outcome outcome = vulcine("convert -y b.apv b.raw --salvage");
        ASSERT_TRUE(ended(outcome, 1, {"frame " + std::to_string(lost)}));
        EXPECT_THAT(outcome.err, Not(HasSubstr("frame " + std::to_string(lost - 1))));
        EXPECT_EQ(readFile("b.raw").size(), decoded.size());
    };
    for (const size_t frame : {1, 2}) {
        Data file = sound;
        std::fill_n(&file[startOf(sound, frame)], 64, 0);
        expectLost(file, frame);
    }
    Data cut = sound;
    cut.resize(startOf(sound, 2) + 6);
    expectLost(cut, 2);
}

TEST_F(ApvFile, EndsAPipeAtALostHeader) {
    Data file = readFile("a.apv");
    std::fill_n(&file[startOf(file, 1)], 64, 0);
    writeFile("b.apv", file);
    ASSERT_TRUE(ended(shell("cat b.apv | \"$@\" convert - b.raw --salvage"), 1, {"frame 1", "a pipe"}));
    EXPECT_EQ(readFile("b.raw"), part(decoded, 0, 1, 3));
}

TEST_F(ApvFile, GoesInContainers) {
    const std::string& program = ffmpegs().back();
    if (run({program, "-decoders"}).out.find(" apv ") == std::string::npos)
        GTEST_SKIP() << "no FFmpeg knows APV";
    ffmpeg(program, words("-i a.apv -f lavfi -i sine=d=0.1 -c:v copy -c:a aac phone.mp4"));
    ASSERT_TRUE(ended(vulcine("convert phone.mp4 b.mkv --no-fallback"), 0));
    EXPECT_EQ(pixels("b.mkv"), decoded);
    ffmpeg(program, words("-i a.apv -c:v copy copy.mkv"));
    ASSERT_TRUE(ended(vulcine("convert copy.mkv b.raw --no-fallback"), 0));
    EXPECT_EQ(readFile("b.raw"), decoded);

    const Outcome outcome = vulcine("convert in.nut ours.mp4 --qp 20");
    if (outcome.status != 0) {
        EXPECT_TRUE(ended(outcome, 2, {"FFmpeg 8 or later"}));
    } else {
        EXPECT_EQ(ffmpeg(program, words("-i ours.mp4 -f rawvideo -")), decoded);
    }
}

}  // namespace
}  // namespace vulcine::test
