// Both directions against FFmpeg.

#include "dpx/files.hpp"

namespace vulcine::test {
namespace {

Data ffmpegDecode(const std::string& program, const Data& file) {
    const TempDir dir;
    writeFile(dir / "in.dpx", file);
    return ffmpeg(program, {"-i", dir / "in.dpx", "-f", "rawvideo", "-"});
}

void expectFfmpegReads(const std::string& layout, const std::map<std::string, std::string>& settings) {
    SCOPED_TRACE(layout + " " + testing::PrintToString(settings));
    const uint32_t width = layout == "yuv422p" ? 38 : 37;
    const VideoInfo stream = dpxStream(layout, width, 5);
    const Data picture = makePicture(width, 5, stream.format, Content::Noise, 1);
    const Data file = encodeDpx(stream, picture, settings).at(0);
    const Frame frame = upload(device(), toBytes(picture), width, 5, defaultLayout(stream.format));
    const Data expected = toData(download(device(), frame, describeDpx(file).layout));
    for (const std::string& program : ffmpegs()) {
        EXPECT_TRUE(sameBytes(ffmpegDecode(program, file), expected)) << program;
    }
}

// Neither FFmpeg 5.1 nor 9 reads floats, or YCbCr of more than 8 bits.
TEST(DpxAndFfmpeg, FfmpegReadsOurDefaults) {
    for (const char* layout : {"gray", "gray10", "gray12", "gray16", "gbrp", "gbrp10", "gbrp12", "gbrp16",
                               "gbrap", "gbrap10", "gbrap12", "gbrap16", "yuv422p", "yuv444p", "yuva444p"}) {
        expectFfmpegReads(layout, {});
    }
}

TEST(DpxAndFfmpeg, FfmpegReadsOurSettings) {
    expectFfmpegReads("gbrap10", {{"packing", "filled-b"}, {"byte-order", "little"}});
    expectFfmpegReads("gray10", {{"packing", "filled-b"}});
    expectFfmpegReads("gbrp12", {{"packing", "filled-b"}});
    expectFfmpegReads("gbrp12", {{"packing", "packed"}});
    expectFfmpegReads("gray12", {{"packing", "packed"}, {"byte-order", "little"}});
    expectFfmpegReads("gbrp16", {{"byte-order", "little"}});
}

TEST(DpxAndFfmpeg, WeReadFfmpegs) {
    const std::vector<std::string> layouts{"gray",     "gray16le", "gray16be", "rgb24",    "rgba",
                                           "abgr",     "rgb48le",  "rgb48be",  "rgba64le", "rgba64be",
                                           "gbrp10le", "gbrp10be", "gbrp12le", "gbrp12be"};
    for (const std::string& program : ffmpegs()) {
        const TempDir dir;
        std::vector<std::string> arguments{"-f", "lavfi", "-i", "testsrc=s=37x9:d=1:r=1"};
        for (const std::string& layout : layouts) {
            arguments.insert(arguments.end(), {"-pix_fmt", layout, dir / (layout + ".dpx")});
        }
        ffmpeg(program, arguments);
        for (const std::string& layout : layouts) {
            const Data file = readFile(dir / (layout + ".dpx"));
            const VideoInfo info = describeDpx(file);
            EXPECT_TRUE(sameBytes(decodeDpx(file, info.layout), ffmpegDecode(program, file))) << layout;
            EXPECT_FALSE(info.frameRate.known() || info.timecode) << "pixels were read as a header";
        }
    }
}

TEST(DpxAndFfmpeg, FfmpegReadsOurTags) {
    VideoInfo stream = dpxStream("gbrp10", 4, 4);
    stream.sampleAspect = {4, 3};
    stream.color = {.primaries = 1, .transfer = 1, .range = ColorRange::Limited};
    const TempDir dir;
    for (const auto& [rate, timecode] : std::vector<std::pair<Rational, std::string>>{
             {{30000, 1001}, "12:34:56;28"}, {{50, 1}, "01:02:03:49"}, {{60, 1}, "01:02:03:59"}}) {
        stream.frameRate = rate;
        stream.timecode = Timecode::parse(timecode);
        writeFile(dir / "in.dpx", encodeDpx(stream, Data(96)).at(0));
        const Outcome outcome =
            run({ffmpegs().back(), "-i", dir / "in.dpx", "-vf", "metadata=print", "-f", "null", "-"});
        for (const std::string& text :
             {"timecode=" + timecode, std::string("SAR 4:3"), std::string("tv, gbr/bt709/bt709")}) {
            EXPECT_THAT(outcome.err, testing::HasSubstr(text));
        }
    }
}

}  // namespace
}  // namespace vulcine::test
