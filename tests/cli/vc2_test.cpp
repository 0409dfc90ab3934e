// VC-2 in files. tests/vc2 has the codec itself.

#include "cli/program.hpp"
#include "codecs/vc2/data_units.hpp"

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

TEST_F(Vc2File, RefusesATransformThatWouldOverflow) {
    ASSERT_TRUE(
        ended(vulcine("convert a.vc2 b.vc2 --pix-fmt yuv422p16le --bitrate lossless --frames 0:1"), 0));
    Data file = readFile("b.vc2");
    vc2::HeaderWriter writer;
    for (const uint32_t value : {vc2::fidelity, 7U, 1U, 1U, 0U, 1U}) writer.number(value);
    writer.custom({});
    for (uint32_t subband = 0; subband <= 3 * 7; ++subband) writer.number(0);
    std::ranges::copy(writer.bytes(), file.begin() + file[8] + vc2::parseInfoBytes + 4);
    EXPECT_THROW(describe({"vc2"}, {toBytes(file)}), UnsupportedData);
    writeFile("b.vc2", file);
    EXPECT_TRUE(ended(vulcine("convert b.vc2 b.raw"), 1, {"32-bit coefficients"}));
}

}  // namespace
}  // namespace vulcine::test
