// Rate, timecode, aspect, fields and colour.

#include <cmath>

#include "dpx/files.hpp"

namespace vulcine::test {
namespace {

using testing::HasSubstr;

std::vector<Data> encodeBlank(const VideoInfo& stream, size_t count = 1) {
    return encodeDpx(stream, Data(layoutSize(defaultLayout(stream.format), stream.width, stream.height)), {},
                     count);
}

VideoInfo throughDpx(const VideoInfo& stream) {
    return describeDpx(encodeBlank(stream).at(0));
}

TEST(DpxTags, RatesBecomeTheRatiosThatWereMeant) {
    for (const auto& [stored, rate] : std::vector<std::pair<float, Rational>>{{24, {24, 1}},
                                                                              {23.976F, {24000, 1001}},
                                                                              {23.98F, {24000, 1001}},
                                                                              {29.97F, {30000, 1001}},
                                                                              {59.94F, {60000, 1001}},
                                                                              {12.5F, {25, 2}},
                                                                              {50.0F / 3, {50, 3}},
                                                                              {1, {1, 1}},
                                                                              {1000, {1000, 1}},
                                                                              {0, {}},
                                                                              {-24, {}},
                                                                              {INFINITY, {}},
                                                                              {1e30F, {}}}) {
        EXPECT_EQ(describeDpx(DpxFile().setFloat(1724, stored).bytes).frameRate, rate) << stored;
    }
}

TEST(DpxTags, TheSourceOfTheRateIsNamed) {
    const auto source = [](const DpxFile& file) { return describeDpx(file.bytes).details.at("frame rate"); };
    EXPECT_THAT(source(DpxFile()), HasSubstr("absent"));
    EXPECT_EQ(source(DpxFile().setFloat(1724, 24)), "from the film header");
    EXPECT_EQ(source(DpxFile().setFloat(1940, 25)), "from the television header");
    const DpxFile conflicting = DpxFile().setFloat(1724, 24).setFloat(1940, 25);
    EXPECT_THAT(source(conflicting), HasSubstr("conflict"));
    EXPECT_EQ(describeDpx(conflicting.bytes).frameRate, (Rational{24, 1}));
}

TEST(DpxTags, WhatIsKnownIsKept) {
    const DpxFile file = DpxFile().setFloat(1724, 24).set(1920, 0x01000000).set(801, 6, 1).set(1928, 0, 1);
    const VideoInfo known{.frameRate = {18, 1},
                          .fieldOrder = FieldOrder::TopFirst,
                          .color = {.transfer = 16},
                          .timecode = Timecode{2}};
    const VideoInfo info = describeDpx(file.bytes, known);
    EXPECT_EQ(std::tie(info.frameRate, info.fieldOrder, info.color.transfer, info.timecode),
              std::tie(known.frameRate, known.fieldOrder, known.color.transfer, known.timecode));
}

TEST(DpxTags, OnlyValidTimecodesAreRead) {
    const auto timecode = [](uint32_t word) {
        return describeDpx(DpxFile({.bigEndian = false}).setFloat(1724, 30).set(1920, word).bytes).timecode;
    };
    EXPECT_EQ(timecode(0x12345623), (Timecode{12, 34, 56, 23}));
    EXPECT_EQ(timecode(0x12345663), (Timecode{12, 34, 56, 23, true}));
    for (const uint32_t word : {0xffffffffU, 0x0000000aU, 0x24000000U, 0x00000030U})
        EXPECT_FALSE(timecode(word));
}

TEST(DpxTags, TheTimecodeAdvancesWithEachFrame) {
    VideoInfo stream = dpxStream("gray", 4, 1);
    const Timecode start{0, 0, 59, 20, true};
    for (const Rational rate : {Rational{30000, 1001}, {60000, 1001}}) {
        stream.frameRate = rate;
        stream.timecode = start;
        const std::vector<Data> files = encodeBlank(stream, 150);
        for (int i = 0; i < 150; ++i) EXPECT_EQ(describeDpx(files.at(i)).timecode, start.advanced(i, rate));
    }
}

TEST(DpxTags, StreamTagsSurvive) {
    VideoInfo stream = dpxStream("yuv422p10", 4, 2);
    stream.frameRate = {24000, 1001};
    stream.sampleAspect = {10, 11};
    for (const FieldOrder order :
         {FieldOrder::Unknown, FieldOrder::Progressive, FieldOrder::TopFirst, FieldOrder::BottomFirst}) {
        stream.fieldOrder = order;
        const VideoInfo info = throughDpx(stream);
        EXPECT_EQ(std::tie(info.frameRate, info.sampleAspect, info.fieldOrder),
                  std::tie(stream.frameRate, stream.sampleAspect, order));
        EXPECT_FALSE(info.timecode);
    }
    for (const Color& color :
         {Color{}, Color{1, 1, 1, ColorRange::Limited}, Color{5, 5, 5, ColorRange::Full}, Color{6, 6, 6},
          Color{9, 16, 9}, Color{9, 18, 14}, Color{9, 14, 10}, Color{12, 13}}) {
        stream.color = color;
        EXPECT_EQ(throughDpx(stream).color, color) << color.primaries << " " << color.transfer;
        EXPECT_THAT(throughDpx(stream).tags, testing::IsEmpty());
    }
}

TEST(DpxTags, TheMatrixOutranksThePrimaries) {
    VideoInfo stream = dpxStream("yuv444p10", 4, 2);
    stream.color = {.primaries = 1, .matrix = 6};
    EXPECT_EQ(throughDpx(stream).color.matrix, 6);
    stream.color.primaries = 5;
    EXPECT_EQ(throughDpx(stream).color.primaries, 5);
}

TEST(DpxTags, EveryColourCodeSurvives) {
    for (uint8_t code = 0; code < 24; ++code) {
        for (const uint8_t descriptor : {50, 100}) {
            const Data file = DpxFile({descriptor}).set(801, code, 1).set(802, code, 1).bytes;
            EXPECT_EQ(fieldOf(encodeBlank(describeDpx(file)).at(0), 801, 2), code * 0x101);
        }
    }
}

TEST(DpxTags, DensityReferencesSurviveAndFollowTheDepth) {
    const Data file = DpxFile()
                          .set(801, 0x0101, 2)
                          .set(784, 95)
                          .setFloat(788, 0.19F)
                          .set(792, 685)
                          .setFloat(796, 1.37F)
                          .bytes;
    VideoInfo stream = describeDpx(file);
    EXPECT_EQ(stream.tags.at("DPX_TRANSFER"), "1");
    const Data again = encodeBlank(stream).at(0);
    EXPECT_TRUE(sameBytes({&again[784], &again[804]}, {&file[784], &file[804]}));

    stream.format.depth = 16;
    EXPECT_EQ(fieldOf(encodeBlank(stream).at(0), 792), 43882);
    stream.color.transfer = 1;
    EXPECT_EQ(encodeBlank(stream).at(0).at(801), 6);
    stream.tags["DPX_TRANSFER"] = "log";
    EXPECT_THROW(encodeBlank(stream), UsageError);
}

TEST(DpxTags, TheHeaderIsWholeAndRepeatable) {
    const std::vector<Data> files = encodeBlank(dpxStream("gbrp10", 5, 3), 2);
    const Data& file = files.at(0);
    EXPECT_TRUE(sameBytes(files.at(1), file));
    for (const auto& [offset, value] : std::map<size_t, uint32_t>{{0, 0x53445058},
                                                                  {4, 2048},
                                                                  {8, 0x56322e30},
                                                                  {16, 2108},
                                                                  {24, 1664},
                                                                  {28, 384},
                                                                  {32, 0},
                                                                  {136, 0},
                                                                  {660, ~0U},
                                                                  {768, 1},
                                                                  {804, 0x10000},
                                                                  {808, 2048},
                                                                  {812, 0},
                                                                  {860, ~0U},
                                                                  {1724, ~0U},
                                                                  {1920, ~0U}}) {
        EXPECT_EQ(fieldOf(file, offset), value) << offset;
    }
}

}  // namespace
}  // namespace vulcine::test
