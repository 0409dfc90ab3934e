// DPX as vendors write it.

#include "dpx/files.hpp"

namespace vulcine::test {
namespace {

using testing::HasSubstr;

void expectCase(const DpxFile& file, const std::string& name) {
    EXPECT_THAT(describeDpx(file.bytes).details.at("case"), HasSubstr(name));
    EXPECT_TRUE(sameBytes(decodeDpx(file.bytes), file.picture)) << name;
}

/// Where in the upright picture a stored pixel belongs.
std::pair<uint32_t, uint32_t> uprightPlace(int orientation, uint32_t pixel, uint32_t line, uint32_t pixels,
                                           uint32_t lines) {
    const uint32_t pixelBack = pixels - 1 - pixel;
    const uint32_t lineBack = lines - 1 - line;
    const std::vector<std::pair<uint32_t, uint32_t>> places{
        {pixel, line}, {pixelBack, line}, {pixel, lineBack}, {pixelBack, lineBack},
        {line, pixel}, {lineBack, pixel}, {line, pixelBack}, {lineBack, pixelBack}};
    return places.at(orientation);
}

Data upright(const Data& stored, const PixelFormat& format, uint32_t pixelsPerLine, uint32_t lines,
             int orientation) {
    const uint32_t size = format.bytesPerSample();
    Data result(stored.size());
    size_t start = 0;
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        const uint32_t pixels = format.planeWidth(plane, pixelsPerLine);
        for (uint32_t i = 0; i < pixels * lines; ++i) {
            const auto [x, y] = uprightPlace(orientation, i % pixels, i / pixels, pixels, lines);
            const uint32_t width = orientation < 4 ? pixels : lines;
            std::copy_n(&stored[start + i * size], size, &result[start + (y * width + x) * size]);
        }
        start += pixels * lines * size;
    }
    return result;
}

TEST(DpxVendors, ACutFileIsNotTakenForOneWithUnalignedRows) {
    DpxFile file({.depth = 8, .width = 5, .height = 4});
    file.bytes.resize(file.bytes.size() - 2);
    EXPECT_THROW(decodeDpx(file.set(16, 0xFFFFFFFF).bytes), DataError);
}

TEST(DpxVendors, LinePaddingMayCountTheRestOfTheLastWord) {
    expectCase(DpxFile({.depth = 8, .width = 5, .height = 4}).set(812, 1), "end-of-line padding");
}

TEST(DpxVendors, WhatWouldLoseColourOrBeNoiseIsRefused) {
    DpxFile planes({.descriptor = 1});
    planes.set(770, 3, 2).bytes[872] = 2;
    EXPECT_THAT([&] { describeDpx(planes.bytes); },
                testing::ThrowsMessage<DataError>(HasSubstr("separate elements")));
    EXPECT_THAT([] { describeDpx(DpxFile().set(660, 77).bytes); },
                testing::ThrowsMessage<DataError>(HasSubstr("encrypted")));
}

TEST(DpxVendors, RateAndTimecodeAreReadOnlyWhereTheyApply) {
    constexpr uint32_t pal = 0x41C80000;
    DpxFile file;
    file.set(28, 384).set(1724, pal).set(1920, 0x01000045);
    EXPECT_EQ(describeDpx(file.bytes).timecode.value().text(), "01:00:00:05");
    const VideoInfo userData = describeDpx(file.set(28, 0).set(32, 384).bytes);
    EXPECT_FALSE(userData.frameRate.known() || userData.timecode);
}

TEST(DpxVendors, ScannersRunSamplesAcrossRows) {
    for (const uint8_t descriptor : {6, 50, 51}) {
        for (const uint32_t width : {1, 13, 14, 15, 800}) {
            DpxFile file({.descriptor = descriptor, .width = width, .alignRows = false});
            // With room for aligned rows, only the name can tell.
            file.bytes.resize(file.bytes.size() + 64);
            expectCase(DpxFile(file).setText(160, "Lasergraphics Inc. ScanStation"), "Lasergraphics");
            expectCase(DpxFile(file).setText(160, "DIAMANT-Film 12"), "DIAMANT-Film");
            expectCase(DpxFile(file).setText(1556, "Scanity 4K"), "Scanity");
        }
    }
}

TEST(DpxVendors, ScannersAlignOtherDepths) {
    expectCase(DpxFile({.descriptor = 6, .depth = 16, .width = 13}).setText(1556, "Scanity"), "standard");
}

TEST(DpxVendors, UnalignedRowsShowInTheSize) {
    for (DpxSpec spec : std::vector<DpxSpec>{{6, 8},
                                             {50, 8},
                                             {50, 16},
                                             {50, 12, 1},
                                             {6, 10, 1},
                                             {51, 10, 2},
                                             {50, 12, 0},
                                             {6, 10, 0},
                                             {6, 12, 0, false}}) {
        spec.width = 13;
        spec.height = 19;
        spec.alignRows = false;
        SCOPED_TRACE(testing::PrintToString(spec));
        expectCase(DpxFile(spec), "rows not aligned");
    }
}

TEST(DpxVendors, EndOfLinePaddingIsHonoured) {
    expectCase(DpxFile({.linePadding = 12}), "12 bytes of end-of-line padding");
    expectCase(DpxFile().set(812, 0xffffffff), "standard");
}

TEST(DpxVendors, IrregularHeadersAreAcceptedAndNamed) {
    expectCase(DpxFile({.depth = 16, .packing = 3}), "packing 3");
    for (const char* version : {"v1.0", "V1.0i", ""}) expectCase(DpxFile().setText(8, version), "version");
    expectCase(DpxFile().set(660, 0), "encryption key 0");
    expectCase(DpxFile().set(808, 0), "element offset 0");
    expectCase(DpxFile().set(808, 2052), "element offset 2052");
    expectCase(DpxFile().set(16, 7), "total size 7");
    expectCase(DpxFile().set(16, 1 << 30), "total size");
    expectCase(DpxFile().set(768, 0xffff, 2).set(806, 0xffff, 2).set(780, 0xffffffff), "standard");
    expectCase(DpxFile().setText(8, "V2.0HDR").set(668, 1, 1), "V2.0HDR");
}

TEST(DpxVendors, WhatFollowsThePictureIsLeft) {
    DpxFile file;
    file.bytes.resize(file.bytes.size() + 20, 0x55);
    expectCase(file, "20 bytes after the picture");
    expectCase(file.set(770, 2, 2), "first of 2 elements");
}

TEST(DpxVendors, SingleComponentsAreGreyAndKeepTheirDescriptor) {
    for (const uint8_t descriptor : {1, 2, 3, 4}) {
        const DpxFile file({descriptor});
        expectCase(file, "standard");
        EXPECT_EQ(encodeDpx(describeDpx(file.bytes), file.picture).at(0).at(800), descriptor);
    }
}

TEST(DpxVendors, EveryOrientationComesOutUpright) {
    for (DpxSpec spec : std::vector<DpxSpec>{{6, 8}, {50, 10}, {100, 10}, {51, 32}}) {
        spec.width = 38;
        spec.height = 19;
        for (int orientation = 1; orientation < 8; ++orientation) {
            DpxFile file(spec);
            file.picture = upright(file.picture, file.format, spec.width, spec.height, orientation);
            expectCase(file.set(768, orientation, 2), "orientation " + std::to_string(orientation));
            EXPECT_EQ(describeDpx(file.bytes).width, orientation < 4 ? 38 : 19);
        }
    }
}

/// The manifest's checksums are of the rows as stored.
TEST(DpxVendors, TheCorpusDecodes) {
    const std::vector<CorpusFile> files = corpus("dpx");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (const CorpusFile& entry : files) {
        SCOPED_TRACE(entry.path);
        const Data file = readFile(entry.path);
        const VideoInfo info = describeDpx(file);
        EXPECT_EQ(std::tie(info.width, info.height, info.layout),
                  std::tie(entry.width, entry.height, entry.layout));
        Data picture = decodeDpx(file, entry.layout);
        const bool bottomUp = fieldOf(file, 768, 2) == 2;
        if (bottomUp) picture = upright(picture, info.format, info.width, info.height, 2);
        EXPECT_EQ(md5(picture), entry.md5);
    }
}

}  // namespace
}  // namespace vulcine::test
