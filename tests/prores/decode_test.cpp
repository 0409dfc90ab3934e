// The decoder against the model, on frames with chosen contents.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "prores/helpers.hpp"

namespace vulcine::test::prores {
namespace {

rdd36::Matrix randomMatrix(uint32_t seed) {
    std::mt19937 random(seed);
    rdd36::Matrix matrix{};
    for (uint8_t& weight : matrix) weight = 2 + random() % 62;
    return matrix;
}

testing::AssertionResult decodesAsModel(const rdd36::Contents& contents,
                                        const rdd36::Liberties& liberties = {}) {
    return matchesModel(decoded(rdd36::write(contents, liberties)), contents);
}

/// Annex A's statistics, for each place in a block.
struct Errors {
    rdd36::Block sums{};
    rdd36::Block squares{};
    double peak = 0;
};

/// Takes 10,000 blocks of random eighths from `-low` to `high` through a frame whose step is a quarter and
/// whose 16-bit alpha makes it decode to 16 bits.
Errors measureAccuracy(int low, int high, int sign) {
    constexpr uint32_t across = 100;
    rdd36::Matrix finest{};
    finest.fill(2);
    rdd36::Contents contents = rdd36::blank({.width = 8 * across,
                                             .height = 8 * across,
                                             .fullChroma = true,
                                             .alphaBits = 16,
                                             .lumaMatrix = finest});
    std::mt19937 random(1);
    for (rdd36::Slice& slice : contents.pictures[0].slices) {
        const uint32_t blocks = 4 * slice.length;
        for (uint32_t number = 0; number < blocks; ++number) {
            rdd36::Block block{};
            for (double& sample : block)
                sample = sign * (static_cast<int>(random() % (low + high + 1)) - low) / 8.0;
            block = rdd36::forwardDct(block);
            for (uint32_t place = 0; place < 64; ++place) {
                slice.levels[0][rdd36::scanIndex(place, false) * blocks + number] =
                    std::clamp<int>(std::lround(4 * block[place]), -8192, 8191);
            }
        }
    }
    const Image image = decoded(rdd36::write(contents));
    const Samples exact = rdd36::reconstruct(contents, 16);
    Errors errors;
    for (size_t i = 0; i < size_t{image.width} * image.height; ++i) {
        const double error = (image.samples[i] - exact[i]) / 128;
        const size_t place = i / image.width % 8 * 8 + i % 8;
        errors.sums[place] += error / (across * across);
        errors.squares[place] += error * error / (across * across);
        errors.peak = std::max(errors.peak, std::abs(error));
    }
    return errors;
}

TEST(Decode, MeetsTheAccuracyOfAnnexA) {
    for (const auto& [low, high] : {std::pair{2048, 2047}, {40, 40}, {2400, 2400}}) {
        for (const int sign : {1, -1}) {
            SCOPED_TRACE(fmt::format("from -{} to {}, times {}", low, high, sign));
            const Errors errors = measureAccuracy(low, high, sign);
            EXPECT_LE(errors.peak, 0.15);
            EXPECT_LE(std::ranges::max(errors.squares), 0.002);
            EXPECT_LE(std::accumulate(errors.squares.begin(), errors.squares.end(), 0.0) / 64, 0.001);
            EXPECT_TRUE(within(0.0015, {errors.sums.begin(), errors.sums.end()}, Samples(64)));
            EXPECT_NEAR(std::accumulate(errors.sums.begin(), errors.sums.end(), 0.0) / 64, 0, 0.00015);
        }
    }
}

TEST(Decode, TakesEveryChromaFormatWithEveryAlphaAndFieldOrder) {
    const Words layouts{"yuv422p10le", "yuva422p10le", "yuva422p16le",
                        "yuv444p12le", "yuva444p12le", "yuva444p16le"};
    for (uint32_t kind = 0; kind < layouts.size(); ++kind) {
        for (const uint32_t mode : {0, 1, 2}) {
            const rdd36::Contents contents =
                randomContents({235, 43, kind >= 3, mode, kind % 3 * 8}, 3, kind);
            const Image image = decoded(rdd36::write(contents));
            EXPECT_EQ(image.layout, layouts[kind]);
            EXPECT_TRUE(matchesModel(image, contents)) << layouts[kind] << ", interlace mode " << mode;
        }
    }
}

TEST(Decode, TakesEverySliceLengthEvenWithinAFrameOrABatch) {
    for (const rdd36::Header& header : {rdd36::Header{240, 40, false, 1}, {240, 40, true, 2, 16}}) {
        std::vector<rdd36::Contents> contents;
        std::vector<Data> frames;
        for (uint32_t log2Length = 0; log2Length < 4; ++log2Length) {
            contents.push_back(randomContents(header, log2Length, log2Length));
            contents.back().pictures[1] = randomContents(header, 3 - log2Length, 9).pictures[1];
            frames.push_back(rdd36::write(contents.back()));
        }
        const std::vector<Frame> results = decode(frames);
        for (size_t i = 0; i < frames.size(); ++i) {
            EXPECT_TRUE(results.at(i).damage.empty());
            EXPECT_TRUE(matchesModel(Image(results[i]), contents[i])) << "frame " << i;
        }
    }
}

TEST(Decode, TakesAnySize) {
    // With 1 and 33 rows, the bottom field has a row of slices fewer than the top one.
    for (const auto& [width, height] :
         {std::pair{1U, 1U}, {2, 2}, {9, 7}, {16, 16}, {17, 33}, {1, 200}, {2100, 1}, {130, 34}}) {
        for (const uint32_t mode : {0, 1, 2}) {
            SCOPED_TRACE(fmt::format("{}x{}, interlace mode {}", width, height, mode));
            EXPECT_TRUE(decodesAsModel(randomContents({width, height, false, mode}, 3, 1)));
            EXPECT_TRUE(decodesAsModel(randomContents({width, height, true, mode, 16}, 3, 2)));
        }
    }
}

TEST(Decode, UsesTheMatricesThatAreLoadedAndTheDefaultsForTheRest) {
    for (uint32_t loaded = 0; loaded < 8; ++loaded) {
        rdd36::Header header{96, 32, true, loaded / 4};
        if ((loaded & 1) != 0) header.lumaMatrix = randomMatrix(1);
        if ((loaded & 2) != 0) header.chromaMatrix = randomMatrix(2);
        EXPECT_TRUE(decodesAsModel(randomContents(header, 1, loaded))) << loaded;
    }
}

TEST(Decode, TakesEveryQuantizationIndex) {
    rdd36::Contents contents = rdd36::blank({256, 224, true}, 0);
    uint32_t index = 0;
    for (rdd36::Slice& slice : contents.pictures[0].slices) {
        slice.quantizationIndex = ++index;
        for (std::vector<int>& levels : slice.levels) {
            levels[index % 4] = 5;
            levels[4 + index] = -2;
        }
    }
    ASSERT_EQ(index, 224);
    EXPECT_TRUE(decodesAsModel(contents));
}

TEST(Decode, TakesTheLongestCodesAndTheFullestSlices) {
    rdd36::Matrix finest{};
    finest.fill(2);
    for (const uint32_t log2Length : {0, 3}) {
        rdd36::Contents contents =
            rdd36::blank({.width = 128, .height = 48, .lumaMatrix = finest}, log2Length);
        for (rdd36::Slice& slice : contents.pictures[0].slices) {
            for (std::vector<int>& levels : slice.levels) {
                // Leaps of DC after none; one level after the longest run; no zero at all.
                for (size_t i = 0; slice.row == 0 && i < levels.size() / 64; ++i)
                    levels[i] = i / 2 % 2 == 0 ? -8192 : 8191;
                if (slice.row == 1) levels.back() = -8192;
                for (size_t i = 0; slice.row == 2 && i < levels.size(); ++i)
                    levels[i] = i % 3 == 0 ? 1 : -300;
            }
        }
        EXPECT_TRUE(decodesAsModel(contents));
    }
}

TEST(Decode, SkipsWhatLaterVersionsMayAdd) {
    for (const rdd36::Header& header : {rdd36::Header{50, 40}, {50, 40, true, 1, 16, randomMatrix(1)}}) {
        const rdd36::Contents contents = randomContents(header, 1, 1);
        EXPECT_TRUE(decodesAsModel(contents, {.headerBytes = 1}));
        EXPECT_TRUE(decodesAsModel(contents, {.headerBytes = 23}));
        EXPECT_TRUE(decodesAsModel(contents, {.stuffing = 1000}));
        EXPECT_TRUE(decodesAsModel(contents, {.zeroBytes = 3}));
        EXPECT_TRUE(decodesAsModel(contents, {.reservedBits = true}));
        EXPECT_TRUE(decodesAsModel(contents, {.noSliceCount = true}));
    }
}

TEST(Decode, TakesEmptyChromaAsGrey) {
    rdd36::Contents contents = randomContents({50, 40}, 1, 1);
    for (rdd36::Slice& slice : contents.pictures[0].slices) {
        for (const int component : {1, 2}) std::ranges::fill(slice.levels[component], 0);
    }
    EXPECT_TRUE(decodesAsModel(contents, {.emptyChroma = true}));
}

TEST(Decode, ForgivesTheAlphaThatTheStrictParserRefuses) {
    for (const uint32_t bits : {8, 16}) {
        const rdd36::Contents contents = randomContents({200, 40, true, 0, bits}, 0, 1);
        EXPECT_EQ(rdd36::reconstruct(rdd36::parse(rdd36::write(contents)), 16),
                  rdd36::reconstruct(contents, 16));
        for (const rdd36::Liberties& liberties :
             {rdd36::Liberties{.alphaBelowPicture = true}, {.noLastRun = true}, {.wrappingAlpha = true}}) {
            EXPECT_THROW(rdd36::parse(rdd36::write(contents, liberties)), std::runtime_error);
            EXPECT_TRUE(decodesAsModel(contents, liberties));
        }
    }
}

TEST(Decode, GivesTwelveBitsOf422UnderA4444Tag) {
    const rdd36::Contents contents = randomContents({50, 40}, 3, 1);
    const Image image = decoded(rdd36::write(contents), "ap4h");
    EXPECT_EQ(image.layout, "yuv422p12le");
    EXPECT_TRUE(matchesModel(image, contents));
}

TEST(Decode, DescribesAStreamByItsFrameHeader) {
    const Packet first{toBytes(rdd36::write(rdd36::blank({.width = 720,
                                                          .height = 576,
                                                          .interlaceMode = 2,
                                                          .aspectCode = 3,
                                                          .rateCode = 4,
                                                          .color = {9, 16, 0}})))};
    const VideoInfo info = describe({.codec = "prores"}, first);
    EXPECT_EQ(info.fieldOrder, FieldOrder::BottomFirst);
    EXPECT_EQ(info.sampleAspect, (Rational{64, 45}));
    EXPECT_EQ(info.frameRate, (Rational{30000, 1001}));
    EXPECT_EQ(info.color, (Color{9, 16, Color::unspecified, ColorRange::Limited}));

    const VideoInfo disputed =
        describe({.codec = "prores", .fieldOrder = FieldOrder::TopFirst, .color = {1, 1, 1}}, first);
    EXPECT_EQ(disputed.fieldOrder, FieldOrder::BottomFirst);
    EXPECT_EQ(disputed.color.primaries, 1);
    EXPECT_TRUE(disputed.details.contains("fields") && disputed.details.contains("colour"));
}

/// The means of squares within each field. The picture's last row and column are repeated.
Image boxFiltered(const Image& full, uint32_t side, uint32_t fields) {
    Image small((full.width + side - 1) / side, (full.height + side - 1) / side, full.layout, Content::Flat);
    small.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
        const uint32_t lastColumn = full.format().planeWidth(plane, full.width) - 1;
        const uint32_t lastRow = (full.height - 1 - y % fields) / fields;
        double sum = 0;
        for (uint32_t i = 0; i < side * side; ++i) {
            sum += full.at(plane, std::min(x * side + i % side, lastColumn),
                           std::min(y / fields * side + i / side, lastRow) * fields + y % fields);
        }
        small.at(plane, x, y) = sum / (side * side);
    });
    return small;
}

TEST(Decode, ReducedPicturesAreNearTheMeansOfTheFullOne) {
    for (const auto& [profile, layout] : {std::pair{"hq", "yuv422p10le"}, {"4444", "yuva444p16le"}}) {
        for (const FieldOrder order :
             {FieldOrder::Progressive, FieldOrder::TopFirst, FieldOrder::BottomFirst}) {
            const uint32_t fields = order == FieldOrder::Progressive ? 1 : 2;
            Image source = landscape(203, 77, layout, 0.002);
            // The fields differ, so that neither can pass for the other.
            source.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
                if (y % fields == 1) source.at(plane, x, y) /= 2;
            });
            const Data frame = encoded(source, profile, order);
            const Image full = decoded(frame);
            for (const uint32_t reduction : {2, 4, 8}) {
                SCOPED_TRACE(fmt::format("{} in {} fields at 1/{}", layout, fields, reduction));
                const Image small = decoded(frame, "", reduction);
                const Image means = boxFiltered(full, reduction, fields);
                ASSERT_EQ(std::pair(small.width, small.height), std::pair(means.width, means.height));
                EXPECT_GT(psnr(small, means), reduction == 8 ? 65 : 46);
                EXPECT_TRUE(within(0.03, small.color(0), means.color(0)));
                // In the last rows, alpha is the mean of only those within the picture.
                Samples alpha = small.alpha(16);
                Samples alphaMeans = means.alpha(16);
                EXPECT_TRUE(within(1500, alpha, alphaMeans));
                alpha.resize(alpha.empty() ? 0 : alpha.size() - 2 * small.width);
                alphaMeans.resize(alpha.size());
                EXPECT_TRUE(within(0.5, alpha, alphaMeans));
            }
        }
    }
}

TEST(Decode, ReducesTinyPictures) {
    for (const auto& [width, height] : {std::pair{1U, 1U}, {3, 2}, {17, 33}}) {
        for (const uint32_t reduction : {2, 4, 8}) {
            const Data frame = rdd36::write(rdd36::blank({width, height, true, 2, 16}));
            const Image small = decoded(frame, "", reduction);
            EXPECT_EQ(small.samples, boxFiltered(decoded(frame), reduction, 1).samples);
        }
    }
    EXPECT_THROW(decoded(rdd36::write(rdd36::blank({})), "", 3), UsageError);
}

}  // namespace
}  // namespace vulcine::test::prores
