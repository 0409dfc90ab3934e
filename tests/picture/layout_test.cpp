#include <rapidcheck.h>

#include "support/support.hpp"

namespace vulcine::test {
namespace {

/// One layout for each kernel, and for each way in which the host can steer one.
const std::vector<std::string> distinctLayouts{
    "gray",    "gray9be",     "grayf32be", "ya8",      "ya16be", "yuv410p", "yuv411p", "yuva420p10be",
    "gbrap",   "yuv440p12le", "gbrpf32le", "rgb24",    "bgr24",  "rgba",    "bgra",    "argb",
    "abgr",    "rgb0",        "bgr0",      "0rgb",     "0bgr",   "rgb48be", "bgr48le", "rgba64le",
    "uyvy422", "yuyv422",     "yvyu422",   "bgra64be", "nv12",   "nv21",    "nv24",    "nv42",
    "p010le",  "p016be",      "p210le",    "p410be",   "p416le", "y210le",  "ayuv64le"};

Data repack(const Data& data, uint32_t width, uint32_t height, const std::string& from,
            const std::string& to) {
    return toData(download(device(), upload(device(), toBytes(data), width, height, from), to));
}

/// The bytes that one pixel of these samples has in a layout.
Data pixelIn(const std::string& layout, const Data& planes) {
    return repack(planes, 1, 1, defaultLayout(pixelFormatOf(layout)), layout);
}

TEST(Layouts, NamesGiveFormats) {
    EXPECT_EQ(pixelFormatOf("yuva410p11be"), (PixelFormat{ColorModel::YCbCr, 11, true, 2, 2}));
    EXPECT_EQ(pixelFormatOf("yuvj440p"), (PixelFormat{ColorModel::YCbCr, 8, false, 0, 1}));
    EXPECT_EQ(pixelFormatOf("gbrp10"), pixelFormatOf("x2rgb10le"));
    EXPECT_EQ(pixelFormatOf("rgbaf32be"), (PixelFormat{ColorModel::Rgb, 32, true}));
    for (const char* name : {"", "pal8", "gbrp8", "gbrp17le", "rgb24be", "yuv421p", "yuvj420p10le"}) {
        EXPECT_FALSE(isLayout(name)) << name;
        EXPECT_THROW(pixelFormatOf(name), UsageError) << name;
    }
}

TEST(Layouts, DefaultsArePlanarAndLittleEndian) {
    for (const auto& [name, plain] : std::map<std::string, std::string>{{"rgb48be", "gbrp16le"},
                                                                        {"bgr0", "gbrp"},
                                                                        {"p010", "yuv420p10le"},
                                                                        {"ya8", "ya8"},
                                                                        {"gray8", "gray"},
                                                                        {"rgbaf32be", "gbrapf32le"}}) {
        EXPECT_EQ(defaultLayout(pixelFormatOf(name)), plain);
    }
}

TEST(Layouts, SizesPass32Bits) {
    EXPECT_EQ(layoutSize("rgbaf32le", 32768, 16384), uint64_t{16} << 29);
}

TEST(Layouts, OddSizesAreThoseOfFfmpeg) {
    const TempDir dir;
    std::vector<std::string> arguments{"-f", "lavfi", "-i", "testsrc=s=13x7:d=1:r=1"};
    for (const std::string& layout : distinctLayouts) {
        if (layout == "y210le") continue;  // FFmpeg 5.1 cannot write it.
        arguments.insert(arguments.end(), {"-pix_fmt", layout, "-f", "rawvideo", dir / layout});
    }
    ffmpeg(ffmpegs().back(), arguments);
    for (const auto& file : fs::directory_iterator(dir.path())) {
        EXPECT_EQ(layoutSize(file.path().filename().string(), 13, 7), file.file_size()) << file;
    }
}

TEST(Layouts, FfmpegReadsTheSameSamples) {
    const TempDir dir;
    for (const std::string& layout : distinctLayouts) {
        SCOPED_TRACE(layout);
        const PixelFormat format = pixelFormatOf(layout);
        const std::string plain = defaultLayout(format);
        const Data picture = makePicture(38, 6, format, Content::Noise, 1);
        const Data packed = repack(picture, 38, 6, plain, layout);
        EXPECT_TRUE(sameBytes(repack(packed, 38, 6, layout, plain), picture));
        writeFile(dir / "in", packed);
        // FFmpeg 5.1 changes 8-bit alpha on the way from interleaved to planar.
        const std::string common = plain == "gbrap" && layout != plain ? "rgba" : plain;
        const Data theirs =
            ffmpeg(ffmpegs().back(), {"-f", "rawvideo", "-pix_fmt", layout, "-s", "38x6", "-i", dir / "in",
                                      "-pix_fmt", common, "-f", "rawvideo", "-"});
        EXPECT_TRUE(sameBytes(theirs, repack(picture, 38, 6, plain, common)));
    }
}

// FFmpeg converts these inexactly or not at all.
TEST(Layouts, BitsAreWhereTheNamesSay) {
    const Data gbr10{0x02, 0, 0x03, 0, 0x01, 0x02};
    EXPECT_EQ(pixelIn("x2rgb10le", gbr10), (Data{0x03, 0x08, 0x10, 0x20}));
    EXPECT_EQ(pixelIn("x2bgr10be", gbr10), (Data{0x00, 0x30, 0x0a, 0x01}));
    EXPECT_EQ(pixelIn("rgbf32be", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}),
              (Data{12, 11, 10, 9, 4, 3, 2, 1, 8, 7, 6, 5}));
    EXPECT_EQ(pixelIn("rgba", {1, 2, 3, 4}), (Data{3, 1, 2, 4}));
    EXPECT_EQ(pixelIn("vuya", {1, 2, 3, 4}), (Data{3, 2, 1, 4}));
    EXPECT_EQ(pixelIn("nv20le", {1, 0, 2, 0, 3, 0}), (Data{1, 0, 2, 0, 3, 0}));
}

TEST(Layouts, SpareBitsAreDroppedAndWrittenAsZero) {
    EXPECT_EQ(repack({0xff, 0xff}, 1, 1, "gray10le", "gray10le"), (Data{0xff, 0x03}));
    EXPECT_EQ(repack({1, 2, 3, 4}, 1, 1, "bgr0", "0rgb"), (Data{0, 3, 2, 1}));
    EXPECT_EQ(repack({1, 2, 3, 4}, 1, 1, "uyvy422", "yuyv422"), (Data{2, 1, 0, 3}));
    EXPECT_EQ(repack(Data(4, 0xff), 1, 1, "x2rgb10le", "x2rgb10le"), (Data{0xff, 0xff, 0xff, 0x3f}));
}

TEST(Layouts, AnySizeSurvivesAnyLayout) {
    EXPECT_TRUE(rc::check([] {
        for (const std::string& layout : distinctLayouts) {
            const uint32_t width = *rc::gen::resize(100, rc::gen::inRange(1, 1200));
            const uint32_t height = *rc::gen::inRange(1, 8);
            const PixelFormat format = pixelFormatOf(layout);
            const Data picture = makePicture(width, height, format, Content::Noise, width);
            const Data packed = repack(picture, width, height, defaultLayout(format), layout);
            RC_ASSERT(repack(packed, width, height, layout, defaultLayout(format)) == picture);
        }
    }));
}

TEST(Layouts, TheLongestSidesFit) {
    for (const auto& [width, height] : {std::pair{maxPictureSide, 1U}, {1U, maxPictureSide}}) {
        const Data picture = makePicture(width, height, pixelFormatOf("gbrp"), Content::Noise, 1);
        const Data packed = repack(picture, width, height, "gbrp", "rgb24");
        EXPECT_TRUE(sameBytes(repack(packed, width, height, "rgb24", "gbrp"), picture));
    }
}

TEST(Layouts, TransfersRefuseWhatDoesNotFit) {
    EXPECT_THROW(upload(device(), Bytes(11), 2, 2, "rgb24"), DataError);
    EXPECT_THROW(upload(device(), Bytes(), 0, 2, "rgb24"), DataError);
    EXPECT_THROW(download(device(), upload(device(), Bytes(12), 2, 2, "rgb24"), "rgba"), UsageError);
}

}  // namespace
}  // namespace vulcine::test
