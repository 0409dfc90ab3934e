// APV against FFmpeg 9, OpenAPV and the conformance streams, and under damage.

#include <cmath>

#include <fmt/format.h>

#include "codecs/apv/syntax.hpp"
#include "support/support.hpp"

namespace vulcine::test {
namespace {

using Settings = std::map<std::string, std::string>;
using testing::HasSubstr;

const Settings smallTiles{{"tile", "256x128"}};

struct Clip {
    std::string layout = "yuv422p10le";
    uint32_t width = 600;  ///< Three small tiles by three, with part of a macroblock at both ends.
    uint32_t height = 260;
    Content content = Content::Scene;

    Data picture() const { return makePicture(width, height, pixelFormatOf(layout), content, 7); }
    Frame frame() const { return upload(device(), toBytes(picture()), width, height, layout); }
    VideoInfo info() const {
        VideoInfo video{"apv", width, height, pixelFormatOf(layout)};
        video.frameRate = {25, 1};
        if (video.format.depth == 12) video.contentLight = {1000, 400};
        return video;
    }
};

Data encode(const Clip& clip, const Settings& settings) {
    Encoder encoder(device(), clip.info(), {settings});
    return toData(encodeAll(encoder, {clip.frame()}).at(0).data);
}

Frame decode(const Data& packet, const DecoderOptions& options = {}) {
    Decoder decoder(device(), {"apv"}, options);
    return decodeAll(decoder, {{toBytes(packet)}}).at(0);
}

Data pixelsOf(const Frame& frame) {
    return toData(download(device(), frame, defaultLayout(frame.format)));
}

int sampleAt(const Data& pixels, size_t index) {
    return pixels[2 * index] | pixels[2 * index + 1] << 8;
}

double squaredError(const Data& first, const Data& second) {
    double sum = 0;
    for (size_t i = 0; i < first.size() / 2; ++i)
        sum += std::pow(sampleAt(first, i) - sampleAt(second, i), 2);
    return 2 * sum / static_cast<double>(first.size());
}

/// Of 4:2:2.
Data crop(const Data& pixels, const Clip& clip, const Rectangle& part) {
    Data result;
    const uint8_t* plane = pixels.data();
    for (const uint32_t shift : {0, 1, 1}) {
        const size_t stride = 2 * (clip.width >> shift);
        for (uint32_t y = part.y; y < part.y + part.height; ++y) {
            const uint8_t* row = plane + y * stride + 2 * (part.x >> shift);
            result.insert(result.end(), row, row + 2 * ((part.width + shift) >> shift));
        }
        plane += stride * clip.height;
    }
    return result;
}

Data rawFileOf(const Data& packet) {
    apv::FieldWriter size;
    size.write(32, packet.size());
    Data file = size.bytes();
    file.insert(file.end(), packet.begin(), packet.end());
    return file;
}

/// The same tiles under another header.
Data withHeader(const Data& packet, const std::function<void(apv::FrameHeader&)>& change) {
    apv::AccessUnit unit = apv::readAccessUnit(packet);
    change(unit.header);
    Data result = apv::writePreamble(unit.header, unit.tiles.size());
    result.insert(result.end(), unit.tiles.begin(), unit.tiles.end());
    return result;
}

size_t offsetOfStream(const Data& packet, uint32_t tile, uint32_t component) {
    return apv::findTiles(apv::readAccessUnit(packet)).at(tile).value().streams.at(component).data() -
           packet.data();
}

struct Case {
    Clip clip;
    Settings settings;
};

/// Every profile, both ends of the QPs, and the longest codes.
const std::vector<Case>& cases() {
    static const std::vector<Case> list{
        {{}, smallTiles},
        {{}, {{"bitrate", "12M"}}},
        {{"yuv422p10le", 2, 1}, {{"qp", "63"}}},
        {{"yuv422p10le", 640, 480, Content::Noise}, {{"qp", "0"}, {"tile", "640x480"}}},
        {{"yuv422p12le", 272, 40, Content::Checkerboard}, {{"qp", "0"}}},
        {{"yuv422p12le", 272, 40, Content::Noise}, {{"qp", "75"}}},
        {{"yuv444p10le", 257, 129}, {}},
        {{"yuv444p12le", 48, 32, Content::Noise}, {{"qp", "0"}}},
        {{"yuva444p10le", 264, 24, Content::Flat}, {}},
        {{"yuva444p12le", 264, 24}, {}},
        {{"gray10le", 8208, 16}, {}},
        {{"gray12le", 40, 2600}, {}},
    };
    return list;
}

TEST(Apv, DecodesTheConformanceStreams) {
    const auto files = corpus("apv");
    if (files.empty()) GTEST_SKIP() << "there is no corpus";
    for (const CorpusFile& file : files)
        EXPECT_EQ(md5(pixelsOf(decode(readFile(file.path)))), file.md5) << file.path;
}

TEST(Apv, ChecksAFramesHash) {
    const auto files = corpus("apv");
    if (files.empty()) GTEST_SKIP() << "there is no corpus";
    Data packet = readFile(files.back().path);
    const Data hash = apv::readAccessUnit(packet).metadata.frameHash;
    ASSERT_EQ(hash.size(), 48);
    *std::search(packet.begin(), packet.end(), hash.begin(), hash.end()) ^= 1;
    EXPECT_THAT(decode(packet, {.salvage = true}).damage.at(0).cause, HasSubstr("MD5"));
}

TEST(Apv, CodesTheSameBytesOnEveryDevice) {
    const Data packet = encode({}, {{"bitrate", "12M"}});
    EXPECT_EQ(md5(packet), "470abf11bd4bfd70c2feafd9e698771d");
    EXPECT_EQ(md5(pixelsOf(decode(packet))), "d8f295d9a1d31e45916d1ca79242ebe9");
}

TEST(Apv, FfmpegDecodesOurPictures) {
    const std::string& program = ffmpegs().back();
    if (run({program, "-decoders"}).out.find(" apv ") == std::string::npos)
        GTEST_SKIP() << "no FFmpeg knows APV";
    std::vector<Data> packets;
    for (const auto& [clip, settings] : cases()) packets.push_back(encode(clip, settings));
    packets.push_back(withHeader(packets[1], [](apv::FrameHeader& header) {
        std::mt19937 random(1);
        header.weights.resize(3);
        for (apv::Weights& weights : header.weights)
            std::ranges::generate(weights, [&] { return 1 + random() % 40; });
    }));
    const TempDir folder;
    Words inputs;
    Words outputs;
    const auto nameOf = [&](size_t i, const char* extension) {
        return folder / (std::to_string(i) + extension);
    };
    for (size_t i = 0; i < packets.size(); ++i) {
        writeFile(nameOf(i, ".apv"), rawFileOf(packets[i]));
        inputs = inputs + Words{"-i", nameOf(i, ".apv")};
        outputs = outputs + Words{"-map", std::to_string(i), "-f", "rawvideo", nameOf(i, ".raw")};
    }
    ffmpeg(program, inputs + outputs);
    for (size_t i = 0; i < packets.size(); ++i)
        EXPECT_TRUE(sameBytes(pixelsOf(decode(packets[i])), readFile(nameOf(i, ".raw")))) << i;
}

class OpenApv : public testing::Test {
protected:
    void SetUp() override {
        if (std::getenv("VULCINE_TEST_OPENAPV") == nullptr) GTEST_SKIP() << "VULCINE_TEST_OPENAPV is not set";
    }

    static void call(const char* program, const Words& arguments) {
        const Outcome outcome =
            run(Words{fs::path(std::getenv("VULCINE_TEST_OPENAPV")) / program} + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    }

    /// Leaves its own picture in `result`.
    Data peerEncode(const Clip& clip, const Words& options) const {
        writeFile(folder / "in.yuv", clip.picture());
        call("oapv_app_enc", Words{"-i", folder / "in.yuv", "-w", std::to_string(clip.width), "-h",
                                   std::to_string(clip.height), "-z", "25", "-d", "10", "--input-csp", "2",
                                   "-o", coded, "-r", result} +
                                 options);
        return readFile(coded);
    }

    TempDir folder;
    fs::path coded = folder / "coded.apv";
    fs::path result = folder / "result.yuv";
};

TEST_F(OpenApv, DecodesOurPictures) {
    for (const auto& [clip, settings] : cases()) {
        const Data packet = encode(clip, settings);
        writeFile(coded, rawFileOf(packet));
        call("oapv_app_dec", {"-i", coded, "-o", result});
        EXPECT_TRUE(sameBytes(pixelsOf(decode(packet)), readFile(result)))
            << clip.layout << " " << clip.width;
    }
}

TEST_F(OpenApv, WritesWhatWeDecodeAndHash) {
    std::string matrix;
    for (int i = 0; i < 64; ++i) matrix += fmt::format("{} ", 8 + 3 * i);
    for (const Words& options :
         {Words{"-q", "0"}, Words{"-q", "20", "--q-matrix-c0", matrix, "--q-matrix-c2", matrix},
          Words{"--bitrate", "9M", "--tile-w", "272", "--tile-h", "144"}}) {
        const Frame frame = decode(peerEncode({}, options + Words{"--hash"}));
        EXPECT_TRUE(sameBytes(pixelsOf(frame), readFile(result))) << options[1];
    }
}

TEST_F(OpenApv, HashesAnOddNumberOfMacroblocksAsWeDo) {
    const Frame frame = decode(peerEncode({"yuv422p10le", 272, 128}, {"-q", "30", "--hash"}));
    EXPECT_TRUE(sameBytes(pixelsOf(frame), readFile(result)));
}

// Within 0.05 dB: the quantiser is fitted to photographs, and this is none.
TEST_F(OpenApv, IsNoBetterAtEqualSize) {
    const Clip clip;
    for (const char* qp : {"10", "25", "40"}) {
        const size_t size = peerEncode(clip, {"-q", qp}).size();
        const Data ours = encode(clip, {{"bitrate", std::to_string(size * 8 * 25)}});
        EXPECT_LE(squaredError(pixelsOf(decode(ours)), clip.picture()),
                  squaredError(readFile(result), clip.picture()))
            << qp << ": " << ours.size() << " bytes of " << size;
    }
}

TEST(Apv, IsNearlyLosslessAtQp0) {
    for (const Clip& clip : {Clip{}, Clip{"yuv422p12le", 272, 40, Content::Checkerboard}})
        EXPECT_LT(squaredError(pixelsOf(decode(encode(clip, {{"qp", "0"}}))), clip.picture()), 0.05)
            << clip.layout;
}

TEST(Apv, FillsABitrateAndNeverPassesIt) {
    for (const size_t bytes : {20'000, 60'000, 200'000}) {
        const size_t size = rawFileOf(encode({}, {{"bitrate", std::to_string(bytes * 8 * 25)}})).size();
        EXPECT_LE(size, bytes);
        EXPECT_GE(size, bytes * 97 / 100);
    }
}

TEST(Apv, WarnsOfABitrateThatItCannotMeet) {
    const auto warns = [](const char* bitrate) {
        return Encoder(device(), Clip{}.info(), {{{"bitrate", bitrate}}}).info().details.contains("caution");
    };
    EXPECT_TRUE(warns("1800k"));
    EXPECT_FALSE(warns("1900k"));
}

TEST(Apv, CodesABatchAsItDoesEachFrame) {
    const Settings settings{{"bitrate", "2M"}};
    std::vector<Clip> clips;
    std::vector<Frame> frames;
    for (const Content content : {Content::Scene, Content::Noise, Content::Flat, Content::Checkerboard})
        frames.push_back(clips.emplace_back(Clip{"yuv422p10le", 272, 40, content}).frame());
    Encoder encoder(device(), clips[0].info(), {settings});
    const std::vector<Packet> packets = encodeAll(encoder, frames);
    Decoder decoder(device(), encoder.info());
    frames = decodeAll(decoder, packets);
    for (size_t i = 0; i < clips.size(); ++i) {
        const Data alone = encode(clips[i], settings);
        EXPECT_TRUE(sameBytes(toData(packets.at(i).data), alone)) << i;
        EXPECT_TRUE(sameBytes(pixelsOf(frames.at(i)), pixelsOf(decode(alone)))) << i;
    }
}

TEST(Apv, RefusesWhatItCannotHonour) {
    for (const Settings& settings : std::vector<Settings>{{{"qp", "64"}},
                                                          {{"qp", "1"}, {"bitrate", "1M"}},
                                                          {{"bitrate", "fast"}},
                                                          {{"tile", "128x128"}},
                                                          {{"tile", "256"}},
                                                          {{"profile", "444-12"}}})
        EXPECT_THROW(Encoder(device(), Clip{}.info(), {settings}), UsageError) << settings.begin()->second;
    EXPECT_THROW(Encoder(device(), Clip{.width = 33}.info()), UsageError);
    EXPECT_THROW(Encoder(device(), Clip{"gbrp10le"}.info()), UsageError);
}

TEST(Apv, CarriesColourAndHdrMetadata) {
    VideoInfo video = Clip{}.info();
    video.color = {9, 16, 9, ColorRange::Full};
    video.masteringDisplay = {
        {{{0.75, 0.25}, {0.125, 0.875}, {0.125, 0.0625}, {0.3125, 0.375}}}, 1000, 0.0078125};
    video.contentLight = {900, 300};
    Frame frame = Clip{}.frame();
    frame.tags[t35Tag] = "b5003c " + std::string(600, 'a');
    Encoder encoder(device(), video);
    const Packet packet = encodeAll(encoder, {frame}).at(0);
    const VideoInfo found = describe({"apv"}, packet);
    EXPECT_EQ(found.color, video.color);
    EXPECT_EQ(found.masteringDisplay, video.masteringDisplay);
    EXPECT_EQ(found.contentLight, video.contentLight);
    EXPECT_EQ(decode(toData(packet.data)).tags, frame.tags);
}

TEST(Apv, DecodesOnlyTheTilesOfARegion) {
    const Clip clip;
    Data packet = encode(clip, smallTiles);
    const Data whole = pixelsOf(decode(packet));
    std::fill_n(&packet[offsetOfStream(packet, 0, 0)], 100, 0x40);
    for (const Rectangle& region :
         {Rectangle{256, 0, 344, 260}, Rectangle{250, 131, 301, 127}, Rectangle{598, 259, 1, 1}})
        EXPECT_TRUE(sameBytes(pixelsOf(decode(packet, {.region = region})), crop(whole, clip, region)))
            << region.x;
    EXPECT_THROW(decode(packet, {.region = Rectangle{254, 126, 8, 8}}), DamagedFrame);
    for (const Rectangle& region : {Rectangle{1, 0, 8, 8}, Rectangle{0, 0, 601, 8}, Rectangle{}})
        EXPECT_THROW(decode(packet, {.region = region}), UsageError);
}

TEST(Apv, SkipsTheDummyBytesOfATile) {
    const Data plain = encode({}, {});
    const apv::AccessUnit unit = apv::readAccessUnit(plain);
    apv::FieldWriter tiles;
    for (apv::ByteSpan rest = unit.tiles; !rest.empty();) {
        const size_t size = apv::FieldReader(rest).read(32);
        tiles.write(32, size + 3);
        tiles.append(rest.subspan(4, size));
        tiles.write(24, 0xFFFFFF);
        rest = rest.subspan(4 + size);
    }
    Data padded = apv::writePreamble(unit.header, tiles.bytes().size());
    std::ranges::copy(tiles.bytes(), std::back_inserter(padded));
    EXPECT_TRUE(sameBytes(pixelsOf(decode(padded)), pixelsOf(decode(plain))));
}

TEST(Apv, ConfinesDamageToItsTile) {
    const Clip clip;
    const Data sound = encode(clip, smallTiles);
    const Data whole = pixelsOf(decode(sound));
    const size_t data = offsetOfStream(sound, 4, 0);
    // Its size, the size of its header, its number, the size of a stream, a QP, and its codes.
    for (const size_t offset : {data - 24, data - 19, data - 17, data - 16, data - 3, data + 50}) {
        Data packet = sound;
        packet[offset] ^= offset == data - 17 ? 3 : 0xFF;
        const Frame frame = decode(packet, {.salvage = true});
        ASSERT_EQ(frame.damage.size(), 1) << offset - data;
        EXPECT_EQ(frame.damage[0].slice, 4);
        EXPECT_THAT(frame.damage[0].cause, HasSubstr("tile at x 256, y 128"));
        const Data pixels = pixelsOf(frame);
        for (const Rectangle& rest : {Rectangle{0, 0, 600, 128}, Rectangle{0, 128, 256, 128},
                                      Rectangle{512, 128, 88, 128}, Rectangle{0, 256, 600, 4}})
            EXPECT_TRUE(sameBytes(crop(pixels, clip, rest), crop(whole, clip, rest)));
        const auto [low, high] =
            std::minmax({sampleAt(whole, 127 * 600 + 300), sampleAt(whole, 256 * 600 + 300)});
        EXPECT_THAT(sampleAt(pixels, 190 * 600 + 300), testing::AllOf(testing::Ge(low), testing::Le(high)));
    }
    const Data cut(sound.data(), sound.data() + data);
    EXPECT_EQ(decode(cut, {.salvage = true}).damage.size(), 5);
}

TEST(Apv, SurvivesAnyBytesAndKeepsOtherFramesWhole) {
    const Clip clip{"yuv422p10le", 272, 136};
    const Data sound = encode(clip, {{"qp", "40"}, {"tile", "256x128"}});
    std::mt19937 random(5);
    std::vector<Packet> packets{{toBytes(sound)}};
    for (int round = 0; round < 120; ++round) {
        Data packet = sound;
        const size_t start = random() % (round % 2 == 0 ? 64 : packet.size());
        const size_t end = std::min(start + (size_t{1} << random() % 12), packet.size());
        for (size_t i = start; i < end; ++i)
            packet[i] = round % 3 == 0 ? random() : round % 3 == 1 ? 0 : 0xFF;
        if (round % 7 == 0) packet.resize(random() % packet.size());
        packets.push_back({toBytes(packet)});
    }
    packets.push_back(packets[0]);
    Decoder decoder(device(), {"apv"}, {.salvage = true});
    const std::vector<Frame> frames = decodeAll(decoder, packets);
    ASSERT_EQ(frames.size(), packets.size());
    EXPECT_GT(std::ranges::count_if(frames, [](const Frame& frame) { return !frame.damage.empty(); }), 100);
    for (const Frame& frame : {frames.front(), frames.back()})
        EXPECT_TRUE(sameBytes(pixelsOf(frame), pixelsOf(decode(sound))));
}

}  // namespace
}  // namespace vulcine::test
