#include <cmath>

#include "prores_raw/helpers.hpp"

namespace vulcine::test::raw {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::IsEmpty;

using Filter = std::array<std::array<double, 5>, 5>;

// In eighths, as Malvar, He and Cutler give them.
constexpr Filter greenFilter{
    {{0, 0, -1, 0, 0}, {0, 0, 2, 0, 0}, {-1, 2, 4, 2, -1}, {0, 0, 2, 0, 0}, {0, 0, -1, 0, 0}}};
constexpr Filter rowFilter{
    {{0, 0, 0.5, 0, 0}, {0, -1, 0, -1, 0}, {-1, 4, 5, 4, -1}, {0, -1, 0, -1, 0}, {0, 0, 0.5, 0, 0}}};
constexpr Filter cornerFilter{
    {{0, 0, -1.5, 0, 0}, {0, 2, 0, 2, 0}, {-1.5, 0, 6, 0, -1.5}, {0, 2, 0, 2, 0}, {0, 0, -1.5, 0, 0}}};

int mirrored(int position, int count) {
    while (position < 0 || position >= count) position = position < 0 ? -position : 2 * count - 2 - position;
    return position;
}

/// Interleaved red, green and blue.
Mosaic interpolate(const Mosaic& mosaic, int width, int height, uint32_t pattern) {
    Mosaic rgb;
    for (int i = 0; i < 3 * width * height; ++i) {
        const size_t color = i % 3;
        const int x = i / 3 % width;
        const int y = i / 3 / width;
        const size_t own = colorAt(pattern, x, y);
        const Filter& filter = own == 1 ? rowFilter : color == 1 ? greenFilter : cornerFilter;
        const bool inRow = colorAt(pattern, x + 1, y) == color;
        double sum = 0;
        for (int row = 0; row < 5; ++row) {
            for (int column = 0; column < 5; ++column) {
                sum += (inRow ? filter[row][column] : filter[column][row]) / 8 *
                       mosaic[mirrored(y + row - 2, height) * width + mirrored(x + column - 2, width)];
            }
        }
        rgb.push_back(color == own ? mosaic[i / 3] : std::clamp<long>(std::lround(sum), 0, 65535));
    }
    return rgb;
}

Frame uploadMosaic(Mosaic mosaic, uint32_t width, uint32_t height) {
    const Bytes bytes({reinterpret_cast<uint8_t*>(mosaic.data()), 2 * mosaic.size()}, nullptr);
    return upload(device(), bytes, width, height, mosaicLayout);
}

template <class Sample>
std::vector<Sample> converted(const VideoInfo& stream, const Frame& frame, const char* layout) {
    const Converter converter(device(), stream, pixelFormatOf(layout));
    return samplesIn<Sample>(download(device(), converter.convert(frame), layout));
}

VideoInfo streamOf(const Header& header) {
    return describe({.codec = "prores_raw"}, {toBytes(writeFrame(header, blankTiles(header)))});
}

/// The last pixel of a flat picture.
template <class Sample>
std::vector<Sample> developed(const Header& header, const std::array<double, 3>& light, const char* layout) {
    const Frame frame = uploadMosaic(flatMosaic(header, light), header.width, header.height);
    const std::vector<Sample> samples = converted<Sample>(streamOf(header), frame, layout);
    return {samples.end() - 3, samples.end()};
}

TEST(Demosaic, OnlyInterpolatesAMosaicWithoutMetadata) {
    const Words patterns{"RGGB", "GRBG", "GBRG", "BGGR"};
    for (const auto& [width, height] : {std::pair{2U, 2U}, {3, 5}, {131, 14}}) {
        const Mosaic mosaic =
            samplesIn<uint16_t>(makePicture(width, height, pixelFormatOf("gray16"), Content::Noise, 1));
        for (uint32_t pattern = 0; pattern < 4; ++pattern) {
            VideoInfo stream{.width = width, .height = height, .format = pixelFormatOf(mosaicLayout)};
            if (pattern != 0) stream.tags["SENSOR_PATTERN"] = patterns[pattern];
            EXPECT_EQ(converted<uint16_t>(stream, uploadMosaic(mosaic, width, height), "rgb48le"),
                      interpolate(mosaic, width, height, pattern));
            EXPECT_EQ(Converter(device(), stream, pixelFormatOf("gbrpf32")).info().color.transfer,
                      Color::unspecified);
        }
    }
}

TEST(Demosaic, CropsAfterInterpolating) {
    const Mosaic mosaic =
        samplesIn<uint16_t>(makePicture(80, 12, pixelFormatOf("gray16"), Content::Noise, 1));
    const Mosaic whole = interpolate(mosaic, 80, 12, 0);
    Mosaic expected;
    for (size_t y = 3; y < 8; ++y)
        expected.insert(expected.end(), &whole[3 * (80 * y + 1)], &whole[3 * (80 * y + 78)]);
    const VideoInfo stream{.width = 80,
                           .height = 12,
                           .format = pixelFormatOf(mosaicLayout),
                           .tags = {{"SENSOR_CROP", "1 2 3 4"}}};
    EXPECT_EQ(converted<uint16_t>(stream, uploadMosaic(mosaic, 80, 12), "rgb48le"), expected);
}

TEST(Demosaic, GivesFloatsTheScenesLight) {
    for (uint32_t pattern = 0; pattern < 4; ++pattern) {
        const Header header{.width = 8, .height = 8, .pattern = pattern};
        EXPECT_THAT(developed<float>(header, {3, 0.5, -0.02}, "rgbf32le"),
                    ElementsAre(FloatNear(3, 1e-3), FloatNear(0.5, 1e-3), FloatNear(-0.02, 1e-3)));
        // Green alone has clipped.
        EXPECT_THAT(developed<float>(header, {5, 5, 5}, "rgbf32le"), testing::Each(FloatNear(4, 2e-3)));
    }
}

TEST(Demosaic, GivesIntegersAPictureForADisplay) {
    const Header header{.width = 8, .height = 8};
    const auto signal = [](double light) {
        return testing::DoubleNear(65535 * (1.0993 * std::pow(light, 0.45) - 0.0993), 40);
    };
    const auto orange = developed<uint16_t>(header, {0.45, 0.18, 0.05}, "rgb48le");
    EXPECT_THAT(std::vector<double>(orange.begin(), orange.end()),
                ElementsAre(signal(0.45), signal(0.18), signal(0.05)));
    EXPECT_THAT(developed<uint16_t>(header, {0, 0, 0}, "rgb48le"), ElementsAre(0, 0, 0));
    uint16_t darker = 0;
    for (const double light : {0.5, 0.6, 1.0, 2.0, 3.9}) {
        const uint16_t green = developed<uint16_t>(header, {light, light, light}, "rgb48le")[1];
        EXPECT_GT(green, std::exchange(darker, green));
    }
    EXPECT_LT(darker, 65535);
    EXPECT_THAT(developed<uint16_t>(header, {9, 9, 9}, "yuv444p10le"), testing::Each(512));
    EXPECT_THAT(developed<uint16_t>(header, {9, 9, 9}, "gray10le"), testing::Each(1023));
}

TEST(Demosaic, TagsWhatItMakes) {
    const VideoInfo stream = streamOf({.width = 1920, .height = 16, .crop = {2, 4, 0, 6}});
    const auto infoAs = [&](const char* layout) {
        return Converter(device(), stream, pixelFormatOf(layout)).info();
    };
    EXPECT_EQ(infoAs("yuv422p10").color, (Color{1, 1, 1, ColorRange::Limited, ChromaSiting::Left}));
    EXPECT_EQ(infoAs("gbrp16").color, (Color{1, 1, 0, ColorRange::Full}));
    EXPECT_EQ(infoAs("gbrpf16").color, (Color{1, 8, 0, ColorRange::Full}));
    EXPECT_THAT(infoAs("gbrp16").tags, IsEmpty());
    EXPECT_EQ(std::pair(infoAs("gbrp16").width, infoAs("gbrp16").height), std::pair(1914U, 10U));
    EXPECT_EQ(infoAs(mosaicLayout).tags, stream.tags);
}

TEST(Demosaic, FollowsAFramesOwnTags) {
    const Header first{.width = 8, .height = 8};
    const Header later{.width = 8, .height = 8, .white = 40000, .redBalance = 1.2F, .gain = 9};
    Frame frame = uploadMosaic(flatMosaic(later, {0.8, 0.8, 0.8}), 8, 8);
    frame.tags = streamOf(later).tags;
    EXPECT_EQ(converted<uint16_t>(streamOf(first), frame, "rgb48le").back(),
              developed<uint16_t>(later, {0.8, 0.8, 0.8}, "rgb48le").back());
    EXPECT_THAT(converted<float>(streamOf(first), frame, "rgbf32le"), testing::Each(FloatNear(0.8, 1e-3)));
}

TEST(Demosaic, RefusesTagsThatMakeNoSense) {
    for (const auto& [name, value] : {std::pair{"SENSOR_PATTERN", "RGBG"},
                                      {"SENSOR_CROP", "4 4 0 0"},
                                      {"SENSOR_LEVELS", "256 256"},
                                      {"SENSOR_LEVELS", "0 1"},
                                      {"SENSOR_WHITE_BALANCE", "2 1"},
                                      {"SENSOR_GAIN", "2 stops"},
                                      {"SENSOR_TO_XYZ", "1 1 1 1 1 1 1 1 1"}}) {
        VideoInfo stream = streamOf({.width = 8, .height = 8});
        stream.tags[name] = value;
        EXPECT_THROW(Converter(device(), stream, pixelFormatOf("gbrp16")), DataError) << value;
    }
}

}  // namespace
}  // namespace vulcine::test::raw
