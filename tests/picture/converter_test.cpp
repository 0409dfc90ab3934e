#include <cmath>

#include <fmt/format.h>
#include <rapidcheck.h>

#include "picture/converter_model.hpp"
#include "picture/helpers.hpp"

namespace vulcine::test {
namespace {

struct Converted {
    Data picture;
    VideoInfo info;
};

Converted convert(const Data& picture, const VideoInfo& source, const PixelFormat& target) {
    const Converter converter(device(), source, target);
    const Frame frame =
        upload(device(), toBytes(picture), source.width, source.height, defaultLayout(source.format));
    return {toData(download(device(), converter.convert(frame), converter.info().layout)), converter.info()};
}

PixelFormat anyFormat() {
    PixelFormat format = pixelFormatOf(*rc::gen::element<std::string>(
        "gray", "gbrp", "gbrp", "yuv444p", "yuv422p", "yuv420p", "yuv420p", "yuv440p", "yuv411p", "yuv410p"));
    format.depth = *rc::gen::element(8, 8, 9, 10, 12, 15, 16, 32);
    format.alpha = *rc::gen::arbitrary<bool>();
    return format;
}

TEST(Converter, AgreesWithTheModel) {
    EXPECT_TRUE(rc::check([] {
        for (int i = 0; i < 12; ++i) {
            VideoInfo source =
                streamOf("gray", *rc::gen::inRange(1, 24), *rc::gen::inRange(1, 20), {.matrix = 1});
            source.format = anyFormat();
            source.color.range = *rc::gen::element(ColorRange::Limited, ColorRange::Full);
            source.color.siting = static_cast<ChromaSiting>(*rc::gen::element(0, 1, 2, 3, 4, 5, 6));
            source.fieldOrder =
                *rc::gen::element(FieldOrder::Progressive, FieldOrder::TopFirst, FieldOrder::BottomFirst);
            const PixelFormat target = anyFormat();
            RC_LOG() << defaultLayout(source.format) << " to " << defaultLayout(target) << "\n";
            const Data picture = makePicture(source.width, source.height, source.format, Content::Noise, i);
            const Converted result = convert(picture, source, target);
            const double error = largestError(samplesOf(result.picture, target),
                                              modelConversion(picture, source, result.info));
            RC_ASSERT(error < (target.isFloat() ? 1e-6 : source.format.isFloat() ? 0.52 : 0.501));
        }
    }));
}

TEST(Converter, MoreDepthAndBackIsLossless) {
    for (const uint32_t depth : {8, 9, 10, 15, 16}) {
        std::vector<uint16_t> every(4 << depth);
        for (size_t i = 0; i < every.size(); ++i) every[i] = i % (1 << depth);
        const Data picture = depth == 8 ? Data(every.begin(), every.end()) : dataOf(every);
        for (const ColorRange range : {ColorRange::Limited, ColorRange::Full}) {
            for (const uint32_t deeper : {10, 12, 16, 32}) {
                // From floats, YCbCr comes back in limited range.
                if (deeper <= depth || (deeper == 32 && range == ColorRange::Full)) continue;
                VideoInfo source = streamOf("yuva444p", 256, 1 << (depth - 8), {.range = range});
                source.format.depth = depth;
                const Converted up = convert(picture, source, {ColorModel::YCbCr, deeper, true});
                EXPECT_TRUE(sameBytes(convert(up.picture, up.info, source.format).picture, picture))
                    << depth << " " << deeper;
            }
        }
    }
}

TEST(Converter, LimitedRangeShiftsAndFullRangeScales) {
    const auto deepen = [](ColorRange range) {
        return convert({0, 16, 235, 255}, streamOf("gray", 4, 1, {.range = range}), pixelFormatOf("gray16"))
            .picture;
    };
    EXPECT_EQ(deepen(ColorRange::Limited), dataOf<uint16_t>({0, 0x1000, 0xeb00, 0xff00}));
    EXPECT_EQ(deepen(ColorRange::Full), dataOf<uint16_t>({0, 0x1010, 0xebeb, 0xffff}));
}

TEST(Converter, FloatsAreClippedOnlyForIntegers) {
    const std::vector<float> odd{-1, 1e-20F, 0.25F, 1, 1e6F, INFINITY, -INFINITY, NAN};
    const VideoInfo source = streamOf("grayf32", 8, 1);
    EXPECT_EQ(convert(dataOf(odd), source, pixelFormatOf("gray")).picture,
              (Data{0, 0, 64, 255, 255, 255, 0, 0}));
    const Data rgba = convert(dataOf(odd), source, pixelFormatOf("gbrapf32")).picture;
    EXPECT_EQ(Data(&rgba[64], &rgba[96]), dataOf(odd));
    EXPECT_EQ(Data(rgba.begin() + 96, rgba.end()), dataOf(std::vector<float>(8, 1)));
    EXPECT_EQ(convert({0, 51, 255}, streamOf("gray", 3, 1), source.format).picture,
              dataOf<float>({0, 0.2F, 1}));
}

TEST(Converter, FieldsDoNotMix) {
    VideoInfo source = streamOf("yuv420p", 1, 8);
    source.fieldOrder = FieldOrder::TopFirst;
    const Data picture{0, 0, 0, 0, 0, 0, 0, 0, 9, 99, 9, 99, 5, 55, 5, 55};
    const Converted up = convert(picture, source, pixelFormatOf("yuv422p"));
    EXPECT_EQ(Data(&up.picture[8], &up.picture[16]), (Data{9, 99, 9, 99, 9, 99, 9, 99}));
    EXPECT_EQ(convert(up.picture, up.info, source.format).picture, picture);
}

TEST(Converter, InfoSaysWhatNowHolds) {
    const auto infoFor = [](const VideoInfo& source, const char* layout) {
        return Converter(device(), source, pixelFormatOf(layout)).info();
    };
    const VideoInfo hd = infoFor(streamOf("gbrp", 1280, 720, {.matrix = 0}), "yuv420p10");
    EXPECT_EQ(hd.color, (Color{.matrix = 1, .range = ColorRange::Limited, .siting = ChromaSiting::Left}));
    EXPECT_EQ(hd.layout, "yuv420p10le");
    EXPECT_EQ(hd.details.at("conversion matrix"), "BT.709 (assumed)");
    EXPECT_EQ(infoFor(hd, "gbrp").color, (Color{.matrix = 0, .range = ColorRange::Full}));
    EXPECT_EQ(infoFor(hd, "gbrp").details.at("conversion matrix"), "BT.709");
    EXPECT_EQ(infoFor(streamOf("gbrp", 720, 576), "yuv444p").color.matrix, 5);
    EXPECT_EQ(infoFor(streamOf("gbrp", 720, 486), "yuv444p").color.matrix, 6);
    EXPECT_EQ(infoFor(streamOf("gbrp", 720, 486, {.primaries = 9}), "yuv444p").color.matrix, 9);
    EXPECT_EQ(infoFor(streamOf("yuv422p", 8, 8), "yuv422p10").color, Color{});
    EXPECT_THROW(infoFor(streamOf("yuv422p", 8, 8, {.matrix = 14}), "gbrp"), UsageError);
}

TEST(Converter, KeepsTimesAndDamageAndRefusesOtherFrames) {
    Frame frame = upload(device(), toBytes({1, 2}), 2, 1, "gray");
    frame.time = 7;
    frame.duration = 3;
    frame.damage = {{4, "CRC mismatch"}};
    const Frame result = Converter(device(), streamOf("gray", 2, 1), pixelFormatOf("gbrp")).convert(frame);
    EXPECT_EQ(std::tuple(result.time, result.duration, result.damage.size()), std::tuple(7, 3, 1U));
    EXPECT_THROW(Converter(device(), streamOf("gray", 3, 1), pixelFormatOf("gbrp")).convert(frame),
                 UsageError);
    EXPECT_THROW(Converter(device(), streamOf("gbrp", 2, 1), pixelFormatOf("gray")).convert(frame),
                 UsageError);
    EXPECT_THROW(Converter(device(), streamOf("gray", 2, 1), {}), UsageError);
}

TEST(Converter, AgreesWithFfmpegOnSmoothPictures) {
    struct Case {
        std::string from;
        std::string to;
        int matrix;
        std::string matrixName;
    };
    const TempDir dir;
    for (const auto& [from, to, matrix, name] : std::vector<Case>{{"gbrp10le", "yuv422p10le", 1, "bt709"},
                                                                  {"gbrp", "yuv420p", 6, "bt601"},
                                                                  {"yuv420p", "gbrp", 1, "bt709"},
                                                                  {"yuv444p12le", "gbrp16le", 9, "bt2020"},
                                                                  {"yuv444p", "gbrp", 7, "smpte240m"},
                                                                  {"yuv422p10le", "yuv420p", 1, "bt709"},
                                                                  {"yuv444p", "gray", 6, "bt601"},
                                                                  {"gbrp", "gray", 6, "bt601"}}) {
        const Data picture =
            ffmpeg(ffmpegs().back(),
                   {"-f", "lavfi", "-i", "color=s=192x96:d=1:r=1,format=gbrp,geq=r=X+30:g=200-Y:b=40+X/2+Y",
                    "-pix_fmt", from, "-f", "rawvideo", "-"});
        writeFile(dir / "in", picture);
        const std::string scale = fmt::format(
            "scale=flags=bilinear+accurate_rnd+full_chroma_int:in_color_matrix={0}:out_color_matrix={0}",
            name);
        const Data expected =
            ffmpeg(ffmpegs().back(), {"-f", "rawvideo", "-pix_fmt", from, "-s", "192x96", "-i", dir / "in",
                                      "-vf", scale, "-pix_fmt", to, "-f", "rawvideo", "-"});
        const PixelFormat target = pixelFormatOf(to);
        const Converted result = convert(picture, streamOf(from, 192, 96, {.matrix = matrix}), target);
        EXPECT_LE(largestError(samplesOf(result.picture, target), samplesOf(expected, target)),
                  2 << (target.depth - 8))
            << from << " to " << to;
    }
}

}  // namespace
}  // namespace vulcine::test
