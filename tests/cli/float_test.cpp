// Float masters: OpenEXR and float DPX, to FFV1 and back.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class Floats : public Cli {};

size_t bytesOf(const Imf::Channel& channel) {
    return channel.type == Imf::HALF ? 2 : 4;
}

/// Points at a plane for each channel in turn, and sizes `samples` for them.
Imf::FrameBuffer planesOf(const Imf::Header& header, Data& samples) {
    const Imath::Box2i& window = header.dataWindow();
    const size_t area = size_t{1} * (window.size().x + 1) * (window.size().y + 1);
    samples.resize(area * 4 * 8);
    Imf::FrameBuffer buffer;
    size_t used = 0;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        buffer.insert(entry.name(), Imf::Slice::Make(entry.channel().type, &samples[used], window));
        used += area * bytesOf(entry.channel());
    }
    samples.resize(used);
    return buffer;
}

Imf::Header makeHeader(const Words& channels, Imf::PixelType type) {
    Imf::Header header(67, 41);
    for (const std::string& name : channels) header.channels().insert(name, Imf::Channel(type));
    return header;
}

/// Every bit pattern is as likely as any other, after a negative zero and a signalling NaN.
Data writeExr(const fs::path& path, const Imf::Header& header, uint32_t seed) {
    Data samples;
    const Imf::FrameBuffer buffer = planesOf(header, samples);
    std::mt19937 random(seed);
    for (uint8_t& byte : samples) byte = random();
    const Data odd = header.channels().begin().channel().type == Imf::HALF
                         ? Data{0, 0x80, 1, 0x7C}
                         : Data{0, 0, 0, 0x80, 1, 0, 0x80, 0x7F};
    std::ranges::copy(odd, samples.begin());
    fs::create_directories(path.parent_path());
    Imf::OutputFile file(path.c_str(), header);
    file.setFrameBuffer(buffer);
    file.writePixels(header.dataWindow().size().y + 1);
    return samples;
}

Data readExr(const fs::path& path) {
    Imf::InputFile file(path.c_str());
    Data samples;
    file.setFrameBuffer(planesOf(file.header(), samples));
    file.readPixels(file.header().dataWindow().min.y, file.header().dataWindow().max.y);
    return samples;
}

TEST_F(Floats, OpenExrComesBackWithEveryBit) {
    for (const auto& [channels, type] :
         {std::pair{"R G B", Imf::HALF}, {"R G B A", Imf::FLOAT}, {"Y A", Imf::HALF}}) {
        Imf::Header header = makeHeader(words(channels), type);
        header.compression() = Imf::PIZ_COMPRESSION;
        const std::array written{writeExr("in/shot.1001.exr", header, 1),
                                 writeExr("in/shot.1002.exr", header, 2)};
        EXPECT_TRUE(
            ended(vulcine("convert in reel.mkv --no-fallback -y"), 0, {"by OpenEXR", "version 4", "draft"}));
        EXPECT_TRUE(ended(vulcine("convert reel.mkv out/%04d.exr --no-fallback -y"), 0));
        EXPECT_TRUE(sameBytes(readExr("out/1001.exr"), written[0])) << channels;
        EXPECT_TRUE(sameBytes(readExr("out/1002.exr"), written[1])) << channels;
    }
}

TEST_F(Floats, OpenExrKeepsItsWindowsRateTimecodeAndChromaticities) {
    Imf::Header header = makeHeader(words("R G B"), Imf::HALF);
    header.dataWindow() = {{-5, 3}, {70, 30}};
    header.pixelAspectRatio() = 2;
    const Imf::Chromaticities aces({0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F});
    Imf::addChromaticities(header, aces);
    Imf::addFramesPerSecond(header, Imf::Rational(24000, 1001));
    Imf::addTimeCode(header, Imf::TimeCode(1, 2, 3, 23));
    Imf::addOwner(header, "Studio");
    writeExr("in/0.exr", header, 1);
    const Data second = writeExr("in/1.exr", header, 2);
    EXPECT_TRUE(ended(vulcine("convert in reel.mkv"), 0, {"not carried: owner"}));
    EXPECT_TRUE(ended(vulcine("convert reel.mkv out/%d.exr"), 0));

    const Imf::Header back = Imf::InputFile("out/1.exr").header();
    EXPECT_EQ(back.dataWindow(), header.dataWindow());
    EXPECT_EQ(back.displayWindow(), header.displayWindow());
    EXPECT_EQ(back.pixelAspectRatio(), 2);
    EXPECT_TRUE(Imf::chromaticities(back) == aces);
    EXPECT_EQ(Imf::framesPerSecond(back).n, 24000);
    EXPECT_TRUE(Imf::timeCode(back) == Imf::TimeCode(1, 2, 4, 0));
    EXPECT_TRUE(sameBytes(readExr("out/1.exr"), second));
}

TEST_F(Floats, OpenExrThatWouldLoseSamplesIsRefused) {
    writeExr("depth/1.exr", makeHeader(words("R G B Z"), Imf::HALF), 1);
    EXPECT_TRUE(ended(vulcine("convert depth reel.mkv"), 1, {"1.exr", "B, G, R, Z"}));

    Imf::Header header = makeHeader(words("R G B"), Imf::HALF);
    writeExr("in/1.exr", header, 1);
    header.dataWindow() = {{1, 0}, {67, 40}};
    writeExr("in/2.exr", header, 1);
    EXPECT_TRUE(ended(vulcine("convert in reel.mkv"), 1, {"2.exr", "window"}));
    writeExr("in/2.exr", makeHeader(words("R G B"), Imf::FLOAT), 1);
    EXPECT_TRUE(ended(vulcine("convert in reel.mkv"), 1, {"2.exr", "gbrpf32le"}));
    fs::copy_file("in/1.exr", "in/2.exr", fs::copy_options::overwrite_existing);
    fs::resize_file("in/2.exr", fs::file_size("in/2.exr") - 9);
    EXPECT_TRUE(ended(vulcine("convert in reel.mkv"), 1, {"2.exr", "cut short"}));
    EXPECT_THAT(listing(), ElementsAre("depth", "in"));
}

TEST_F(Floats, FloatDpxComesBackIdentical) {
    const Data pixels = makePicture(50, 30, pixelFormatOf("gbrapf32le"), Content::Bits, 1);
    writeFile("in.raw", pixels);
    EXPECT_TRUE(ended(vulcine("convert in.raw in/%d.dpx --input-size 50x30 --input-pix-fmt gbrapf32le"), 0));
    EXPECT_TRUE(ended(vulcine("convert in reel.mkv --no-fallback"), 0, {"version 4"}));
    EXPECT_TRUE(ended(vulcine("convert reel.mkv out/%d.dpx --no-fallback"), 0));
    EXPECT_TRUE(sameBytes(readFile("out/0.dpx"), readFile("in/0.dpx")));
    EXPECT_THAT(vulcine("hash reel.mkv").out, HasSubstr(md5(pixels)));
}

TEST_F(Floats, RawFilesTakeLayoutsThatLibavformatLacks) {
    for (const std::string layout : {"gbrpf16le", "yaf16le", "rgbaf32le", "gbrp11le"}) {
        const Data pixels = makePicture(30, 40, pixelFormatOf(layout), Content::Bits, 1);
        writeFile("in.raw", pixels);
        EXPECT_TRUE(
            ended(vulcine(words("convert in.raw out.raw -y --input-size 30x20 --input-pix-fmt " + layout)), 0,
                  {"30x20 " + layout, "frames  2"}));
        EXPECT_TRUE(sameBytes(readFile("out.raw"), pixels)) << layout;
    }
}

TEST_F(Floats, AnOutputThatCannotHoldTheSamplesNamesAFormatThatItCan) {
    writeExr("in/1.exr", makeHeader(words("R G B"), Imf::HALF), 1);
    EXPECT_TRUE(ended(vulcine("convert in out.dpx"), 2, {"--pix-fmt gbrpf32le"}));
    makeScans(1);
    EXPECT_TRUE(ended(vulcine("convert scans out.exr"), 2, {"--pix-fmt gbrpf32le"}));
    writeFile("mosaic.raw", Data(32));
    EXPECT_TRUE(ended(vulcine("convert mosaic.raw out.dpx --input-size 4x4 --input-pix-fmt bayer_rggb16le"),
                      2, {"bayer"}));
}

}  // namespace
}  // namespace vulcine::test
