#include <cmath>

#include <fmt/format.h>
#include <rapidcheck.h>

#include "picture/converter_model.hpp"
#include "picture/helpers.hpp"

namespace vulcine::test {
namespace {

Data scale(const Data& picture, const VideoInfo& source, uint32_t width, uint32_t height) {
    const std::string layout = defaultLayout(source.format);
    const Frame frame = upload(device(), toBytes(picture), source.width, source.height, layout);
    return toData(download(device(), Scaler(device(), source, width, height).scale(frame), layout));
}

double cubic(double distance) {
    const double x = std::abs(distance);
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

/// One side of a plane. `siting` runs from 0, on the first of the pixels that share a sample, to 1.
struct Side {
    int from;
    int to;
    int pixelsPerSample;
    double siting;
    int fields = 1;

    int sourceCount() const { return (from + pixelsPerSample - 1) / pixelsPerSample; }
    int targetCount() const { return (to + pixelsPerSample - 1) / pixelsPerSample; }

    /// The share of each source sample in a target sample.
    std::map<int, double> shares(int target) const {
        const double ratio = static_cast<double>(from) / to;
        const double inset = 0.5 + siting * (pixelsPerSample - 1);
        const double centre = ((target * pixelsPerSample + inset) * ratio - inset) / pixelsPerSample;
        const double unit = fields * std::max(ratio, 1.0);
        const int field = std::min(target % fields, sourceCount() - 1);
        const int last = sourceCount() - 1 - (sourceCount() - 1 - field) % fields;
        std::map<int, double> shares;
        double total = 0;
        for (int i = field - 2 * fields * static_cast<int>(unit + 2); i < centre + 2 * unit; i += fields) {
            const double weight = cubic((i - centre) / unit);
            if (weight != 0) shares[std::clamp(i, field, last)] += weight;
            total += weight;
        }
        for (auto& [index, share] : shares) share /= total;
        return shares;
    }
};

/// In double precision, clipped but not rounded. The layout must be planar.
std::vector<double> modelScaling(const Data& picture, const VideoInfo& source, int width, int height) {
    // By ChromaSiting.
    constexpr std::array sitingsAcross{0.0, 0.0, 0.5, 0.0, 0.5, 0.0, 0.5};
    constexpr std::array sitingsDown{0.5, 0.5, 0.5, 0.0, 0.0, 1.0, 1.0};
    const PixelFormat& format = source.format;
    const auto siting = static_cast<size_t>(source.color.siting);
    const std::vector<double> samples = samplesOf(picture, format);
    std::vector<double> result;
    size_t start = 0;
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        const Side across{static_cast<int>(source.width), width, 1 << format.shiftX(plane),
                          sitingsAcross.at(siting)};
        const Side down{static_cast<int>(source.height), height, 1 << format.shiftY(plane),
                        sitingsDown.at(siting), source.fieldOrder > FieldOrder::Progressive ? 2 : 1};
        for (int y = 0; y < down.targetCount(); ++y) {
            std::vector<double> line(across.sourceCount());
            for (const auto& [row, share] : down.shares(y)) {
                for (size_t x = 0; x < line.size(); ++x)
                    line[x] += share * samples[start + row * line.size() + x];
            }
            for (int x = 0; x < across.targetCount(); ++x) {
                double sum = 0;
                for (const auto& [column, share] : across.shares(x)) sum += share * line[column];
                result.push_back(format.isFloat() ? sum : std::clamp(sum, 0.0, std::exp2(format.depth) - 1));
            }
        }
        start += across.sourceCount() * down.sourceCount();
    }
    return result;
}

/// Often wider than a tile, and than a strip.
uint32_t anyWidth() {
    return *rc::gen::resize(rc::kNominalSize,
                            rc::gen::oneOf(rc::gen::inRange(1, 20), rc::gen::inRange(1, 700)));
}

uint32_t anyHeight() {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, 22));
}

VideoInfo anyStream() {
    const auto layout = *rc::gen::element<std::string>("gray", "gbrap", "yuv420p", "yuv411p", "yuv410p",
                                                       "yuv422p10", "yuv440p10", "yuva420p10", "yuv420p16",
                                                       "gbrp16", "grayf32", "yuv420pf32");
    VideoInfo source = streamOf(layout, 1, 1);
    source.width = anyWidth();
    source.height = anyHeight();
    source.color.siting = static_cast<ChromaSiting>(*rc::gen::element(0, 1, 2, 3, 4, 5, 6));
    source.fieldOrder = static_cast<FieldOrder>(*rc::gen::element(0, 1, 2, 3));
    RC_LOG() << layout << "\n";
    return source;
}

TEST(Scaler, AgreesWithTheModel) {
    EXPECT_TRUE(rc::check([] {
        const VideoInfo source = anyStream();
        const uint32_t width = anyWidth();
        const uint32_t height = anyHeight();
        const PixelFormat& format = source.format;
        const Data picture = makePicture(source.width, source.height, format, Content::Noise, width);
        const double error = largestError(samplesOf(scale(picture, source, width, height), format),
                                          modelScaling(picture, source, width, height));
        // Beside the rounding of the result there is that of the weights, which grows with their number.
        const double reduction = std::max(source.width / width, source.height / height);
        const double ofWeights =
            (3e-4 + 5e-5 * std::sqrt(reduction)) * (format.isFloat() ? 1 : std::exp2(format.depth));
        RC_ASSERT(error < ofWeights + (format.isFloat() ? 0 : 0.51));
    }));
}

TEST(Scaler, FlatPicturesStayFlat) {
    EXPECT_TRUE(rc::check([](uint16_t seed) {
        const VideoInfo source = anyStream();
        const uint32_t width = anyWidth();
        const uint32_t height = anyHeight();
        const Data picture = makePicture(source.width, source.height, source.format, Content::Flat, seed);
        RC_ASSERT(scale(picture, source, width, height) ==
                  makePicture(width, height, source.format, Content::Flat, seed));
    }));
}

TEST(Scaler, TakesTheLargestRatios) {
    for (const auto& [width, height] : {std::pair{maxPictureSide, 1U}, {1U, maxPictureSide}}) {
        const Data white(2 * maxPictureSide, 0xFF);
        EXPECT_EQ(scale(white, streamOf("gray16", width, height), 1, 1), Data(2, 0xFF));
        EXPECT_TRUE(sameBytes(scale(Data(2, 0xFF), streamOf("gray16", 1, 1), width, height), white));
    }
}

TEST(Scaler, FloatsKeepTheirRange) {
    const VideoInfo source = streamOf("grayf32", 7, 5);
    const auto scaledFlat = [&](float value) { return scale(dataOf(std::vector(35, value)), source, 3, 9); };
    for (const float value : {1e-42F, 1e-20F, -0.1F, 1e6F, -3e38F}) {
        EXPECT_EQ(scaledFlat(value), dataOf(std::vector(27, value))) << value;
    }
    EXPECT_EQ(scaledFlat(NAN), dataOf(std::vector(27, 0.0F)));
    EXPECT_EQ(scaledFlat(INFINITY), dataOf(std::vector(27, std::numeric_limits<float>::max())));
    EXPECT_EQ(scale(dataOf<uint16_t>({0xFC00}), streamOf("grayf16", 1, 1), 2, 1),
              dataOf<uint16_t>({0xFBFF, 0xFBFF}));
    // A bright neighbour that has no weight takes no precision.
    const Data row = dataOf<float>({1e30F, 1e-3F, 0.7F});
    EXPECT_EQ(scale(row, streamOf("grayf32", 3, 1), 3, 2),
              dataOf<float>({1e30F, 1e-3F, 0.7F, 1e30F, 1e-3F, 0.7F}));
}

TEST(Scaler, HalvesAreScaledAsFloats) {
    const VideoInfo halves = streamOf("gbrpf16", 45, 13);
    const Frame frame =
        upload(device(), toBytes(makePicture(45, 13, halves.format, Content::Noise, 1)), 45, 13, "gbrpf16");
    const Converter widen(device(), halves, pixelFormatOf("gbrpf32"));
    const Scaler scaler(device(), widen.info(), 17, 20);
    const Frame expected =
        Converter(device(), scaler.info(), halves.format).convert(scaler.scale(widen.convert(frame)));
    EXPECT_TRUE(
        sameBytes(toData(download(device(), Scaler(device(), halves, 17, 20).scale(frame), "gbrpf16")),
                  toData(download(device(), expected, "gbrpf16"))));
}

TEST(Scaler, DetailThatIsTooFineTurnsGrey) {
    const VideoInfo source = streamOf("gray", 96, 96);
    const Data board = makePicture(96, 96, source.format, Content::Checkerboard, 0);
    for (const uint32_t side : {48, 41, 32, 13}) {
        const Data small = scale(board, source, side, side);
        for (uint32_t i = 1; i + 1 < side; ++i) EXPECT_NEAR(small[i * side + i], 127.5, 1) << side;
    }
}

TEST(Scaler, FieldsDoNotMix) {
    const auto stripes = [](uint32_t rows) {
        Data picture;
        for (uint32_t y = 0; y < rows; ++y) picture.push_back(y % 2 == 0 ? 20 : 200);
        return picture;
    };
    VideoInfo source = streamOf("gray", 1, 11);
    source.fieldOrder = FieldOrder::BottomFirst;
    for (const uint32_t rows : {4, 7, 30}) EXPECT_EQ(scale(stripes(11), source, 1, rows), stripes(rows));
}

TEST(Scaler, GivesTheSameBytesOnEveryDevice) {
    for (const auto& [layout, expected] : {std::pair{"yuv420p10", "72684757ca2d7399ca0d4292d6170c5c"},
                                           {"gbrpf32", "ccece242c59cc469184de6f8e3661d46"}}) {
        const VideoInfo source = streamOf(layout, 403, 37);
        const Data picture = makePicture(source.width, source.height, source.format, Content::Bits, 1);
        EXPECT_EQ(md5(scale(picture, source, 150, 45)), expected);
    }
}

TEST(Scaler, InfoKeepsShapeAndMatrix) {
    const auto infoFor = [](const VideoInfo& source, uint32_t width, uint32_t height) {
        return Scaler(device(), source, width, height).info();
    };
    VideoInfo hd = streamOf("yuv422p", 1920, 1080);
    EXPECT_FALSE(infoFor(hd, 1280, 720).sampleAspect.known());
    EXPECT_EQ(infoFor(hd, 1280, 720).color, Color{});
    const VideoInfo sd = infoFor(hd, 720, 576);
    EXPECT_EQ(std::tuple(sd.width, sd.height, sd.sampleAspect), std::tuple(720, 576, Rational{64, 45}));
    EXPECT_EQ(sd.color.matrix, 1);
    EXPECT_EQ(infoFor(sd, 1024, 576).sampleAspect, (Rational{1, 1}));
    EXPECT_EQ(infoFor(streamOf("yuv422p", 720, 576), 1920, 1080).color.matrix, 5);
    EXPECT_EQ(infoFor(streamOf("gbrp", 720, 576), 1920, 1080).color, Color{});
    hd.sampleAspect = {2'000'000'011, 1'999'999'973};
    EXPECT_NEAR(infoFor(hd, 1021, 1080).sampleAspect.value(), 1920.0 / 1021, 1e-6);
}

TEST(Scaler, KeepsTimesAndDamageAndRefusesOtherFrames) {
    Frame frame = upload(device(), toBytes({1, 2}), 2, 1, "gray");
    frame.time = 7;
    frame.duration = 3;
    frame.damage = {{4, "CRC mismatch"}};
    const Frame result = Scaler(device(), streamOf("gray", 2, 1), 5, 5).scale(frame);
    EXPECT_EQ(std::tuple(result.time, result.duration, result.damage.size()), std::tuple(7, 3, 1U));
    EXPECT_THROW(Scaler(device(), streamOf("gray", 3, 1), 5, 5).scale(frame), UsageError);
    EXPECT_THROW(Scaler(device(), streamOf("gbrp", 2, 1), 5, 5).scale(frame), UsageError);
    EXPECT_THROW(Scaler(device(), streamOf("bayer_rggb16", 8, 8), 4, 4), UsageError);
    EXPECT_THROW(Scaler(device(), {.width = 8, .height = 8}, 4, 4), UsageError);
    EXPECT_THROW(Scaler(device(), streamOf("gray", 2, 1), 0, 5), DataError);
}

/// With room for overshoot, which FFmpeg clips between its two passes.
Data gentleScene(const VideoInfo& stream) {
    const PixelFormat& format = stream.format;
    std::vector<uint16_t> samples;
    for (const double sample :
         samplesOf(makePicture(stream.width, stream.height, format, Content::Scene, 1), format))
        samples.push_back(static_cast<uint16_t>(sample / 2 + std::exp2(format.depth - 2)));
    return format.depth == 8 ? Data(samples.begin(), samples.end()) : dataOf(samples);
}

/// Without the first rows and columns of each plane, where FFmpeg leaves out a tap when it enlarges.
std::vector<double> innerSamples(const Data& picture, const PixelFormat& format, uint32_t width,
                                 uint32_t height) {
    constexpr uint32_t margin = 4;
    const std::vector<double> samples = samplesOf(picture, format);
    std::vector<double> inner;
    auto row = samples.begin();
    for (uint32_t plane = 0; plane < format.planeCount(); ++plane) {
        const uint32_t columns = format.planeWidth(plane, width);
        for (uint32_t y = 0; y < format.planeHeight(plane, height); ++y, row += columns) {
            if (y >= margin) inner.insert(inner.end(), row + margin, row + columns);
        }
    }
    return inner;
}

TEST(Scaler, AgreesWithFfmpeg) {
    if (ffmpegs().size() < 2)
        GTEST_SKIP() << "FFmpeg 5.1 cuts the parameters of its bicubic filter to integers";
    struct Case {
        std::string layout;
        uint32_t width;
        uint32_t height;
        ChromaSiting siting;
        int across;  ///< The siting again, in 256ths of a pixel.
        int down;
    };
    const TempDir dir;
    for (const auto& [layout, width, height, siting, across, down] :
         std::vector<Case>{{"yuv422p10le", 96, 48, ChromaSiting::Left, 0, 0},
                           {"yuv420p", 72, 40, ChromaSiting::Center, 128, 128},
                           {"yuv420p10le", 300, 200, ChromaSiting::TopLeft, 0, 0},
                           {"gray16le", 50, 131, ChromaSiting::Unknown, 0, 0}}) {
        const VideoInfo source = streamOf(layout, 192, 96, {.siting = siting});
        const Data picture = gentleScene(source);
        writeFile(dir / "in", picture);
        const std::string filter = fmt::format(
            "scale={0}:{1}:flags=bicubic+accurate_rnd:param0=0:param1=0.5:in_h_chr_pos={2}:out_h_chr_pos={2}:"
            "in_v_chr_pos={3}:out_v_chr_pos={3}",
            width, height, across, down);
        const Data expected =
            ffmpeg(ffmpegs().back(), {"-f", "rawvideo", "-pix_fmt", layout, "-s", "192x96", "-i", dir / "in",
                                      "-vf", filter, "-f", "rawvideo", "-"});
        EXPECT_LE(
            largestError(innerSamples(scale(picture, source, width, height), source.format, width, height),
                         innerSamples(expected, source.format, width, height)),
            1 << (source.format.depth - 8))
            << layout;
    }
}

}  // namespace
}  // namespace vulcine::test
