// What frames become for an encoder that takes only some formats.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

using NearestFormat = Cli;

TEST_F(NearestFormat, IsTakenAndNoted) {
    makeClip(1, "-pix_fmt rgba -c:v rawvideo a.nut");
    ASSERT_TRUE(ended(vulcine("convert a.nut a.mov --profile lt"), 0,
                      {"from rgba to yuv422p10le, which drops their alpha"}));
    EXPECT_EQ(entries("a.mov", "stream=pix_fmt,color_space"), "yuv422p10le,smpte170m");
    const Outcome kept = vulcine("convert a.nut b.mov --profile 4444");
    EXPECT_TRUE(ended(kept, 0, {"from rgba to yuva444p"}));
    EXPECT_THAT(kept.err, Not(HasSubstr("drops")));
}

TEST_F(NearestFormat, IsAsDeepAsTheCodecWhenFramesAreScaled) {
    makeClip(1, "-pix_fmt yuv422p -c:v rawvideo a.nut");
    EXPECT_TRUE(ended(vulcine("convert a.nut a.mov --size 32x24"), 0, {"from yuv422p to yuv422p10le"}));
}

TEST_F(NearestFormat, NeverReplacesAChosenOne) {
    makeClip(1, "-pix_fmt yuv422p10le -c:v rawvideo a.nut");
    EXPECT_TRUE(ended(vulcine("convert a.nut a.mov --profile proxy --pix-fmt yuv444p10le"), 2));
    EXPECT_THAT(listing(), ElementsAre("a.nut"));
}

TEST_F(NearestFormat, HasTheEncodersRangeEitherWay) {
    writeFile("white.raw", Data(16 * 16 * 3, 255));
    ASSERT_TRUE(ended(vulcine("convert white.raw a.y4m --input-size 16x16 --input-pix-fmt yuvj444p "
                              "--pix-fmt yuv422p10le"),
                      0));
    for (const std::string options : {"", " --pix-fmt yuv422p10le"}) {
        ASSERT_TRUE(
            ended(vulcine(words("convert -y a.y4m a.mov" + options)), 0, {"from full to limited range"}));
        const Data decoded = pixels("a.mov");
        EXPECT_NEAR(decoded.at(0) + 256 * decoded.at(1), 940, 1);
    }
}

}  // namespace
}  // namespace vulcine::test
