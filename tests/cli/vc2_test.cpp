// VC-2 in files. tests/vc2 has the codec itself.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class Vc2File : public Cli {
protected:
    void SetUp() override {
        makeClip(3, "-c:v vc2 -b:v 2M -pix_fmt yuv422p10le -f dirac a.vc2");
        decoded = pixels("a.vc2");
    }

    Data decoded;
};

TEST_F(Vc2File, TakesABareEndOfSequenceForNoFrame) {
    makeClip(3, "-c:v vc2 -b:v 2M -pix_fmt yuv422p10le b.ts");
    ff("-i a.vc2 -c copy b.mov -c copy b.mkv");
    for (const std::string name : {"b.ts", "b.mov", "b.mkv"}) {
        ASSERT_TRUE(ended(vulcine({"convert", "-y", name, "b.raw", "--no-fallback"}), 0)) << name;
        EXPECT_EQ(readFile("b.raw"), decoded) << name;
    }
}

TEST_F(Vc2File, ReportsADamagedFirstHeader) {
    // The prefix, the parse code, and what makes the profile Dirac's.
    for (const size_t offset : {0, 4, 13}) {
        Data file = readFile("a.vc2");
        file[offset] ^= 0x41;
        writeFile("b.vc2", file);
        ASSERT_TRUE(ended(vulcine("convert -y b.vc2 b.raw --salvage --no-fallback"), 1, {"frame 0"}))
            << offset;
        EXPECT_EQ(readFile("b.raw"), decoded) << offset;
    }
}

}  // namespace
}  // namespace vulcine::test
