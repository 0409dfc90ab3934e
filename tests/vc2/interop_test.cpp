// VC-2 in whole frames, against FFmpeg and the corpus.

#include "vc2/streams.hpp"

namespace vulcine::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

#define NEED_FFMPEG() \
    if (ffmpegs().empty()) GTEST_SKIP() << "there is no FFmpeg"

TEST(Vc2, DecodesTheCorpus) {
    const std::vector<CorpusFile> files = corpus("vc2");
    if (files.empty()) GTEST_SKIP() << "there is no corpus";
    for (const CorpusFile& file : files) {
        Data pixels = decode(cut(readFile(file.path)));
        // The reference leaves 10-bit chroma beside 12-bit luma, where a frame has one depth.
        if (file.exercises.find("mixed12l10c") != std::string::npos) {
            for (size_t i = pixels.size() / 2; i < pixels.size(); i += 2) {
                pixels[i] = pixels[i] >> 2 | pixels[i + 1] << 6;
                pixels[i + 1] >>= 2;
            }
        }
        EXPECT_EQ(md5(pixels), file.md5) << file.path;
    }
}

TEST(Vc2, DecodesAsFfmpegDoes) {
    NEED_FFMPEG();
    const std::string& program = ffmpegs().back();
    const std::vector<std::pair<Clip, Words>> cases{
        {{250, 70, "yuv422p10le", {Content::Scene, Content::Noise}}, {"-b:v", "5M"}},
        {{130, 66, "yuv420p"}, {"-b:v", "1M", "-wavelet_type", "5_3", "-wavelet_depth", "2", "-qm", "color"}},
        {{128, 64, "yuv444p12le"}, {"-b:v", "3M", "-wavelet_depth", "5", "-slice_height", "32"}},
        // One slice, which is read in steps.
        {{1024, 1024, "yuv420p"},
         {"-b:v", "150M", "-wavelet_type", "5_3", "-wavelet_depth", "2", "-slice_width", "1024",
          "-slice_height", "1024"}},
    };
    for (const auto& [clip, options] : cases) {
        const Data stream = clip.encodeWith(program, options);
        EXPECT_TRUE(sameBytes(decode(cut(stream)), decodeWith(program, stream))) << clip.info.width;
    }
}

// FFmpeg cannot read them back, but with Haar at this rate it loses nothing.
TEST(Vc2, DecodesFfmpegsFields) {
    NEED_FFMPEG();
    Clip clip(64, 64, "yuv444p10le", {Content::Scene, Content::Scene});
    // It aborts if the second field takes more bytes than the first.
    for (size_t row = 128; row < clip.pixels.size(); row += 256) std::fill_n(&clip.pixels[row], 128, 1);
    const std::vector<Packet> packets =
        cut(clip.encodeWith(ffmpegs().back(), {"-b:v", "20M", "-wavelet_type", "haar", "-vf", "setfield=tff",
                                               "-field_order", "tt"}));
    ASSERT_EQ(packets.size(), 2);
    EXPECT_EQ(describe({"vc2"}, packets[0]).details["pictures"], "fields");
    EXPECT_TRUE(sameBytes(decode(packets), clip.pixels));
}

// Its daub97 is not the standard's, so that one is among the pinned streams below.
TEST(Vc2, FfmpegDecodesTheOtherWavelets) {
    NEED_FFMPEG();
    const Clip clip(176, 64, "yuv422p10le", {Content::Scene, Content::Flat});
    for (const char* wavelet : {"dd97", "legall", "dd137", "haar0", "haar1", "fidelity"}) {
        const std::vector<Packet> packets =
            clip.encode({{"wavelet", wavelet}, {"wavelet-depth", "1"}, {"bitrate", "2M"}});
        EXPECT_TRUE(sameBytes(decodeWith(ffmpegs().back(), join(packets)), decode(packets))) << wavelet;
    }
}

TEST(Vc2, IsAtLeastAsGoodAsFfmpegAtItsSize) {
    NEED_FFMPEG();
    const Clip clip(512, 256, "yuv422p10le");
    const Data theirs = clip.encodeWith(ffmpegs().back(), {"-b:v", "14M"});
    for (const char* profile : {"hq", "ld"}) {
        const std::vector<Packet> ours =
            clip.encode({{"profile", profile}, {"bitrate", bitrateFor(theirs.size())}});
        const Data decoded = decode(ours);
        EXPECT_GT(psnr(decoded, clip.pixels), psnr(decode(cut(theirs)), clip.pixels)) << profile;
        for (const std::string& program : ffmpegs())
            EXPECT_TRUE(sameBytes(decodeWith(program, join(ours)), decoded)) << profile;
    }
}

TEST(Vc2, LosesNothingWhenAsked) {
    const std::vector<std::pair<std::string, Settings>> cases{
        {"yuv422p10le", {}},
        {"gbrp16le", {{"horizontal-depth", "1"}, {"slice-size", "20x7"}}},
        {"yuv420p", {{"wavelet", "legall"}, {"wavelet-depth", "2"}, {"fields", "yes"}, {"fragments", "yes"}}},
        {"yuv444p12le", {{"wavelet-depth", "0"}}}};
    for (auto [layout, settings] : cases) {
        const Clip clip(70, 36, layout, {Content::Noise, Content::Checkerboard, Content::Flat});
        for (const char* profile : {"hq", "ld"}) {
            settings["profile"] = profile;
            settings["bitrate"] = "lossless";
            const std::vector<Packet> packets = cut(join(clip.encode(settings)));
            EXPECT_EQ(describe({"vc2"}, packets[0]).layout, layout);
            EXPECT_TRUE(sameBytes(decode(packets), clip.pixels)) << layout << " " << profile;
        }
    }
}

TEST(Vc2, MeetsAnyRateExactly) {
    const Clip clip(128, 64, "yuv422p10le", {Content::Noise, Content::Flat, Content::Scene});
    for (const char* profile : {"hq", "ld"}) {
        for (const char* fields : {"no", "yes"}) {
            for (const size_t size : {401, 5003, 60000}) {
                const auto packets =
                    clip.encode({{"profile", profile}, {"fields", fields}, {"bitrate", bitrateFor(size)}});
                for (const Packet& packet : packets) EXPECT_EQ(packet.data.size(), size);
                EXPECT_EQ(decode(packets) == clip.pixels, size == 60000) << profile << " " << size;
            }
        }
    }
}

// The BBC's validator accepts these streams, and decodes them to the same pictures.
TEST(Vc2, GivesTheSameBytesOnEveryDevice) {
    Clip clip(96, 48, "yuv422p10le", {Content::Scene, Content::Noise});
    clip.info.color.matrix = 1;
    const Settings exotic{{"profile", "ld"},         {"wavelet", "daub97"}, {"wavelet-depth", "1"},
                          {"horizontal-depth", "1"}, {"fields", "yes"},     {"fragments", "yes"}};
    Data stream = join(clip.encode({}));
    Clip::append(stream, join(clip.encode(exotic)));
    EXPECT_EQ(md5(stream), "b969026c5dab434cc67c1853837b1c2d");
    EXPECT_EQ(md5(decode(cut(stream))), "74d86f787b7410bed2f2fe2e90100f31");
}

TEST(Vc2, CarriesTags) {
    Clip clip(32, 16, "yuv422p10le");
    clip.info.frameRate = {60000, 1001};
    clip.info.sampleAspect = {4, 3};
    clip.info.fieldOrder = FieldOrder::BottomFirst;
    clip.info.color = {9, 18, 9, ColorRange::Full};
    const std::vector<Packet> packets = clip.encode({{"fields", "yes"}, {"bitrate", "lossless"}});
    const VideoInfo info = describe({"vc2"}, packets[0]);
    EXPECT_EQ(info.frameRate, clip.info.frameRate);
    EXPECT_EQ(info.sampleAspect, clip.info.sampleAspect);
    EXPECT_EQ(info.fieldOrder, clip.info.fieldOrder);
    EXPECT_EQ(info.color, clip.info.color);
    EXPECT_TRUE(sameBytes(decode(packets), clip.pixels));
}

std::string cautionFor(const VideoInfo& stream) {
    VideoInfo info = Encoder(device(), stream, {}).info();
    return info.details["caution"];
}

TEST(Vc2, WritesTheMatrixThatIsAssumed) {
    for (const auto& [width, matrix] : {std::pair{32U, 6}, {1280U, 1}}) {
        const VideoInfo info = Encoder(device(), Clip(width, 16, "yuv422p10le").info, {}).info();
        EXPECT_EQ(describe({"vc2"}, {toBytes(info.configuration)}).color.matrix, matrix);
    }
}

TEST(Vc2, WarnsOfTagsThatItCannotName) {
    VideoInfo info = Clip(32, 16, "yuv422p10le").info;
    EXPECT_EQ(cautionFor(info), "");
    info.color = {7, 14, 5};
    EXPECT_EQ(cautionFor(info), "");
    info.color = {12, 13, 7};
    EXPECT_THAT(cautionFor(info), HasSubstr("primaries 12, transfer 13, matrix 7"));
}

TEST(Vc2, WarnsThatFfmpegCannotOpenRgb) {
    EXPECT_THAT(cautionFor(Clip(32, 16, "gbrp10le").info), HasSubstr("--pix-fmt yuv444p10le"));
}

TEST(Vc2, RefusesWhatItCannotEncode) {
    const auto refuses = [](const Clip& clip, const Settings& settings, const char* words) {
        EXPECT_THAT([&] { clip.encode(settings); }, ThrowsMessage<UsageError>(HasSubstr(words)));
    };
    const Clip clip(64, 32, "yuv422p10le");
    refuses(clip, {{"bitrate", "fast"}}, "800M");
    refuses(clip, {{"bitrate", "1k"}}, "at least");
    refuses(clip, {{"bitrate", "900G"}}, "over 2 GB");
    refuses(clip, {{"slice-size", "32"}}, "as in 32x16");
    refuses(clip, {{"horizontal-depth", "2"}}, "5 at most");
    refuses({63, 32, "yuv422p10le"}, {}, "evenly");
    refuses({64, 32, "yuva444p"}, {}, "no alpha");
}

}  // namespace
}  // namespace vulcine::test
