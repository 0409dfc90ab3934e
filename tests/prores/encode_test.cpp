// The encoder's frames under the strict parser: their syntax, their size and their quality.

#include <algorithm>
#include <cmath>

#include "prores/helpers.hpp"

namespace vulcine::test::prores {
namespace {

/// Parses a frame, and checks that it is the shortest coding of what it holds, to the bit.
rdd36::Contents parseExactly(const Data& frame) {
    rdd36::Contents contents = rdd36::parse(frame);
    EXPECT_TRUE(sameBytes(frame, rdd36::write(contents)));
    return contents;
}

double publishedBytes(double megabits) {
    return megabits * 125'000 * 1001 / 30000;
}

Image flatAbove(Image image) {
    image.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
        if (y < image.height / 2) image.at(plane, x, y) = 64;
    });
    return image;
}

TEST(Encode, WritesStrictFramesInEveryProfileAndFieldOrder) {
    for (const Profile& profile : profiles()) {
        for (const FieldOrder order :
             {FieldOrder::Progressive, FieldOrder::TopFirst, FieldOrder::BottomFirst}) {
            const uint32_t mode = order == FieldOrder::Progressive ? 0
                                  : order == FieldOrder::TopFirst  ? 1
                                                                   : 2;
            SCOPED_TRACE(fmt::format("{}, interlace mode {}", profile.name, mode));
            const Image source = landscape(235, 75, profile.layout, 0.004);
            const Data frame = encoded(source, profile.name, order);
            const rdd36::Contents contents = parseExactly(frame);
            EXPECT_EQ(contents.header.version, profile.fullChroma() ? 1 : 0);
            EXPECT_EQ(contents.header.fullChroma, profile.fullChroma());
            EXPECT_EQ(contents.header.interlaceMode, mode);
            const Image result = decoded(frame, profile.fourcc);
            EXPECT_TRUE(matchesModel(result, contents));
            EXPECT_GT(psnr(result, source), 33);
        }
    }
}

TEST(Encode, CopesWithTheWorstPicturesAtAnySize) {
    for (const auto& [name, layout] : {std::pair{"proxy", "yuv422p10le"}, {"4444xq", "yuva444p16le"}}) {
        for (const auto& [width, height] : {std::pair{1U, 1U}, {1100, 1}, {1, 300}, {17, 18}, {250, 70}}) {
            std::vector<Image> sources{flatAbove({width, height, layout, Content::Noise})};
            for (const Content content :
                 {Content::Noise, Content::Flat, Content::Checkerboard, Content::Scene})
                sources.emplace_back(width, height, layout, content);
            const std::vector<Data> frames = encode(sources, name);
            const std::vector<Frame> results = decode(frames);
            for (size_t i = 0; i < sources.size(); ++i) {
                SCOPED_TRACE(fmt::format("{} {}x{}, picture {}", name, width, height, i));
                const Image result(results.at(i));
                EXPECT_TRUE(matchesModel(result, parseExactly(frames[i])));
                EXPECT_EQ(result.alpha(16), sources[i].alpha(16));
            }
        }
    }
}

// After a difference of 0 the code for DC is at its longest.
TEST(Encode, CodesTheLargestLeapsBetweenBlocks) {
    Image source(128, 16, "yuva444p16le", Content::Flat);
    source.forEach(
        [&](uint32_t plane, uint32_t x, uint32_t y) { source.at(plane, x, y) = x / 16 % 2 * 65535; });
    const Data frame = encoded(source, "4444xq");
    parseExactly(frame);
    EXPECT_TRUE(within(4, decoded(frame).samples, source.samples));
}

TEST(Encode, HoldsThePublishedRate) {
    for (const Profile& profile : profiles()) {
        const std::vector<Image> sources{landscape(720, 486, profile.layout, 0.03),
                                         {720, 486, profile.layout, Content::Noise},
                                         flatAbove({720, 486, profile.layout, Content::Noise}),
                                         {720, 486, profile.layout, Content::Checkerboard},
                                         {720, 486, profile.layout, Content::Flat}};
        const std::vector<Data> frames = encode(sources, profile.name);
        for (size_t i = 0; i < frames.size(); ++i) {
            const double share = static_cast<double>(frames[i].size()) / publishedBytes(profile.megabits);
            EXPECT_LE(share, 1) << profile.name << ", picture " << i;
            EXPECT_GE(share, i < 3 ? 0.97 : 0) << profile.name << ", picture " << i;
        }
    }
}

TEST(Encode, HoldsThePublishedRateOfInterlacedHd) {
    const Data frame = encoded({1920, 1080, "yuv422p10le", Content::Scene}, "standard", FieldOrder::TopFirst);
    EXPECT_NEAR(static_cast<double>(frame.size()) / publishedBytes(147), 0.99, 0.01);
}

// Such as the black bars of a letterbox, beside a grainy picture.
TEST(Encode, KeepsFlatSlicesTrueBesideGrain) {
    for (const char* profile : {"proxy", "hq"}) {
        const Image result = decoded(encoded(flatAbove(landscape(256, 128, "yuv422p10le", 0.05)), profile));
        const Samples flat(size_t{256} * 64, 64);
        EXPECT_TRUE(within(1, {result.samples.begin(), result.samples.begin() + std::ssize(flat)}, flat))
            << profile;
    }
}

TEST(Encode, KeepsARampSmoothBesideNoise) {
    Image source(256, 128, "yuv422p10le", Content::Noise);
    source.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
        if (y < 16) source.at(plane, x, y) = 200 + x + y;
    });
    const Samples result = decoded(encoded(source, "hq")).samples;
    EXPECT_TRUE(within(2, {result.begin(), result.begin() + 256 * 16},
                       {source.samples.begin(), source.samples.begin() + 256 * 16}));
}

TEST(Encode, KeepsTwelveBits) {
    // A ramp of one code in eight pixels, where ten bits would make stairs.
    Image source(512, 16, "yuv444p12le", Content::Flat);
    source.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
        const uint32_t code = 1000 * (plane + 1) + x / 8;
        source.at(plane, x, y) = code;
    });
    for (const char* profile : {"4444", "4444xq"})
        EXPECT_TRUE(within(0, decoded(encoded(source, profile)).samples, source.samples)) << profile;
}

TEST(Encode, KeepsAlphaExactly) {
    for (const auto& [layout, bits] : {std::pair{"yuva444p", 8U}, {"yuva444p16le", 16}}) {
        for (const uint32_t mode : {0, 2}) {
            // The model's frame has runs of every length, and differences that would wrap.
            const Image varied = decoded(rdd36::write(randomContents({235, 43, true, mode, bits}, 3, 4)));
            Image source(235, 43, layout, Content::Scene);
            const Samples alpha = varied.alpha(bits);
            std::ranges::transform(alpha, source.samples.end() - std::ssize(alpha),
                                   [](double value) { return std::round(value); });
            const Data frame =
                encoded(source, "4444", mode == 0 ? FieldOrder::Progressive : FieldOrder::BottomFirst);
            EXPECT_EQ(parseExactly(frame).header.alphaBits, bits);
            EXPECT_TRUE(within(bits == 8 ? 0.04 : 0, decoded(frame).alpha(bits), source.alpha(bits)))
                << layout;
        }
    }
}

TEST(Encode, TakesOtherDepthsAsTheyAre) {
    for (const auto& [profile, layout] : {std::pair{"hq", "yuv422p"}, {"4444", "yuva444p10le"}}) {
        const Image source = landscape(64, 48, layout, 0);
        const Image result = decoded(encoded(source, profile));
        EXPECT_GT(psnr(result, source), 50) << layout;
        EXPECT_TRUE(within(0.5, result.alpha(16), source.alpha(16)));
    }
}

TEST(Encode, RefusesWhatAProfileDoesNotHold) {
    for (const Profile& profile : profiles()) {
        const Words wrong = profile.fullChroma() ? Words{"yuv422p10le", "yuva422p10le"}
                                                 : Words{"yuv444p10le", "yuva422p10le", "yuva444p10le"};
        for (const std::string& layout : wrong + Words{"yuv420p10le", "gbrp10le", "gray10le"})
            EXPECT_THROW(encoded({16, 16, layout, Content::Flat}, profile.name), UsageError) << layout;
    }
    const Image picture(16, 33, "yuv422p10le", Content::Flat);
    EXPECT_THROW(encoded(picture, "best"), UsageError);
    EXPECT_THROW(encoded(picture, "hq", FieldOrder::TopFirst), UsageError);
    EXPECT_THROW(encode({picture}, "hq", {.color = {.range = ColorRange::Full}}), UsageError);
}

rdd36::Header headerWith(const VideoInfo& tags) {
    return rdd36::parse(encode({{64, 48, "yuv422p10le", Content::Flat}}, "hq", tags).at(0)).header;
}

TEST(Encode, RecordsTagsInTheFrameHeader) {
    const rdd36::Header tagged =
        headerWith({.frameRate = {60000, 1001}, .sampleAspect = {4, 3}, .color = {9, 18, 9}});
    EXPECT_EQ(tagged.rateCode, 7);
    EXPECT_EQ(tagged.aspectCode, 3);
    EXPECT_THAT(tagged.color, testing::ElementsAre(9, 18, 9));
    const rdd36::Header odd = headerWith({.frameRate = {18, 1}, .sampleAspect = {2, 1}});
    EXPECT_EQ(odd.rateCode, 0);
    EXPECT_EQ(odd.aspectCode, 0);
}

// PAL's matrix and BT.601's transfer have twins in RDD 36, and sRGB's transfer has none.
TEST(Encode, PrefersTheColourCodesOfRdd36AndLosesNoOther) {
    EXPECT_THAT(headerWith({.color = {5, 6, 5}}).color, testing::ElementsAre(5, 1, 6));
    EXPECT_THAT(headerWith({.color = {1, 13, 1}}).color, testing::ElementsAre(1, 13, 1));
}

TEST(Encode, AFrameDoesNotDependOnItsBatch) {
    const std::vector<Image> sources{{200, 70, "yuv422p10le", Content::Noise},
                                     {200, 70, "yuv422p10le", Content::Flat},
                                     {200, 70, "yuv422p10le", Content::Scene}};
    const std::vector<Data> together = encode(sources, "lt");
    for (size_t i = 0; i < sources.size(); ++i)
        EXPECT_TRUE(sameBytes(together.at(i), encoded(sources[i], "lt")));
}

// The first sum changes whenever the encoder is tuned, and the second only with the inverse transform.
TEST(Encode, EveryDeviceGivesTheSameBytes) {
    Data frames = encoded({333, 190, "yuv422p10le", Content::Scene}, "lt");
    std::ranges::copy(encoded({333, 190, "yuva444p16le", Content::Scene}, "4444", FieldOrder::TopFirst),
                      std::back_inserter(frames));
    EXPECT_EQ(md5(frames), "dae4b0d2f96da244f759b20450d11359");

    Data pictures;
    for (const rdd36::Header& header : {rdd36::Header{333, 70}, {333, 70, true, 1, 16}}) {
        for (const uint32_t reduction : {1, 2, 4, 8}) {
            std::ranges::copy(decoded(rdd36::write(randomContents(header, 3, 1)), "", reduction).bytes(),
                              std::back_inserter(pictures));
        }
    }
    EXPECT_EQ(md5(pictures), "7c89fc2fd0617240ee05bf380da3ca8c");
}

}  // namespace
}  // namespace vulcine::test::prores
