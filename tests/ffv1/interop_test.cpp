// Both directions against FFmpeg.

#include <rapidcheck.h>

#include "ffv1/streams.hpp"

namespace vulcine::test {
namespace {

/// FFmpeg 5.1 and 9 both code all of these.
const Words layouts{
    "gray",        "gray10le",    "gray16le",    "ya8",          "yuv410p",    "yuv411p",     "yuv420p",
    "yuv422p",     "yuv440p",     "yuv444p",     "yuva420p",     "yuv420p9le", "yuv422p10le", "yuva444p10le",
    "yuv444p12le", "yuv420p14le", "yuv422p16le", "yuva444p16le", "gbrp",       "gbrap",       "gbrp9le",
    "gbrp10le",    "gbrap10le",   "gbrp12le",    "gbrap12le",    "gbrp14le",   "gbrp16le",    "gbrap16le"};

void expectFfmpegDecodes(const Clip& clip, const Settings& settings) {
    SCOPED_TRACE(testing::PrintToString(settings));
    const Stream stream = encode(clip, settings);
    for (const std::string& program : ffmpegs()) {
        EXPECT_TRUE(sameBytes(ffmpegDecode(program, stream, clip.format), clip.joined())) << program;
    }
    EXPECT_TRUE(sameBytes(decode(stream), clip.joined()));
}

void expectWeDecode(const Clip& clip, const Words& options, const DecoderOptions& decoder = {}) {
    for (const std::string& program : ffmpegs()) {
        SCOPED_TRACE(program + testing::PrintToString(options));
        EXPECT_TRUE(sameBytes(decode(ffmpegEncode(program, clip, options), decoder), clip.joined()));
    }
}

class EveryFormat : public testing::TestWithParam<std::string> {};

TEST_P(EveryFormat, FfmpegDecodesOurs) {
    const Clip clip = makeClip(131, 75, GetParam(), 2);
    expectFfmpegDecodes(clip, {{"slices", "6"}});
    if (clip.format.depth <= 10) expectFfmpegDecodes(clip, {{"coder", "golomb"}, {"slices", "6"}});
}

TEST_P(EveryFormat, WeDecodeFfmpegs) {
    const Clip clip = makeClip(136, 72, GetParam(), 3);
    expectWeDecode(clip, {"-level", "3", "-coder", "range_tab", "-slices", "6", "-g", "2"});
    if (clip.format.depth == 8)
        expectWeDecode(clip, {"-level", "3", "-coder", "rice", "-slices", "4", "-g", "2"});
}

INSTANTIATE_TEST_SUITE_P(Ffv1, EveryFormat, testing::ValuesIn(layouts),
                         [](const auto& test) { return test.param; });

TEST(Ffv1Encode, LargeContextModel) {
    for (const char* layout : {"gbrp10le", "yuva420p"}) {
        const Clip clip = makeClip(97, 61, layout, 2);
        expectFfmpegDecodes(clip, {{"context", "1"}, {"slices", "4"}});
        expectFfmpegDecodes(clip, {{"context", "large"}, {"coder", "golomb"}});
    }
}

TEST(Ffv1Encode, AnySliceCount) {
    const Clip clip = makeClip(352, 288, "yuv422p10le", 1);
    for (const char* slices : {"1", "2", "7", "24", "1024"}) expectFfmpegDecodes(clip, {{"slices", slices}});
}

TEST(Ffv1Encode, TheWorstPictures) {
    for (const Content content : {Content::Noise, Content::Flat, Content::Checkerboard}) {
        for (const char* layout : {"gbrp16le", "yuv444p16le", "gbrp10le"}) {
            expectFfmpegDecodes(makeClip(200, 90, layout, 2, content), {});
        }
        expectFfmpegDecodes(makeClip(200, 90, "yuv420p", 2, content), {{"coder", "golomb"}});
    }
}

TEST(Ffv1Encode, TheSmallestAndThinnestPictures) {
    for (const auto& [width, height] : {std::pair{1, 1}, {2, 1}, {1, 3}, {32768, 1}, {1, 32768}}) {
        expectFfmpegDecodes(makeClip(width, height, "gbrp10le", 1), {});
        expectFfmpegDecodes(makeClip(width, height, "yuv420p", 1), {{"coder", "golomb"}});
    }
}

/// Mid-grey with a few levels of grain.
Clip grainyClip(uint32_t width, uint32_t height, const std::string& layout) {
    Clip clip = makeClip(width, height, layout, 1, Content::Noise);
    Data& bytes = clip.pictures[0];
    for (size_t low = 0; low < bytes.size(); low += 2) {
        bytes[low] = bytes[low] % 16 + bytes[low] / 16;
        bytes[low + 1] = 1 << (clip.format.depth - 9);
    }
    return clip;
}

TEST(Ffv1Encode, GrainCodesSmallerThanWithFfmpegsTables) {
    const Clip clip = grainyClip(960, 540, "gbrp10le");
    const Stream theirs =
        ffmpegEncode("ffmpeg", clip, {"-level", "3", "-coder", "range_tab", "-slices", "64"});
    const Stream ours = encode(clip);
    EXPECT_EQ(describe(ours.info, ours.packets[0]).details["slices"], "64");
    EXPECT_LT(ours.packets[0].data.size(), theirs.packets[0].data.size());
}

TEST(Ffv1Encode, DeepGolombRiceIsWrittenOnlyWhereEveryDecoderAgrees) {
    for (const char* layout : {"gbrp12le", "yuv444p14le"}) {
        expectFfmpegDecodes(grainyClip(96, 64, layout), {{"coder", "golomb"}});
        EXPECT_THAT(
            [&] {
                encode(makeClip(96, 64, layout, 1, Content::Noise), {{"coder", "golomb"}});
            },
            testing::ThrowsMessage<Error>(testing::HasSubstr("use the range coder")));
    }
    EXPECT_THROW(encode(grainyClip(96, 64, "gray16le"), {{"coder", "golomb"}}), UsageError);
}

TEST(Ffv1Decode, VersionsCodersAndContextModels) {
    const Clip clip = makeClip(67, 45, "yuv444p", 5);
    for (const char* version : {"0", "1", "3"}) {
        for (const char* coder : {"rice", "range_def", "range_tab"}) {
            for (const char* context : {"0", "1"}) {
                expectWeDecode(clip, {"-level", version, "-coder", coder, "-context", context, "-g", "3"});
            }
        }
    }
}

TEST(Ffv1Decode, OddSizesWithSubsampledChroma) {
    expectWeDecode(makeClip(67, 45, "yuv420p", 2), {"-level", "1"});
    expectWeDecode(makeClip(70, 46, "yuv420p", 2), {"-level", "3", "-slices", "12"});
    expectWeDecode(makeClip(69, 45, "yuv420p", 2), {"-level", "3", "-slices", "4", "-coder", "range_tab"});
}

TEST(Ffv1Decode, SlicesWithoutCrcsAndManySlices) {
    expectWeDecode(makeClip(160, 96, "gbrp10le", 2), {"-level", "3", "-slicecrc", "0"});
    expectWeDecode(makeClip(160, 96, "gbrp10le", 1), {"-level", "3", "-slices", "576", "-g", "1"});
}

TEST(Ffv1Decode, CodedInitialStates) {
    const TempDir dir;
    const Clip clip = makeClip(160, 96, "yuv422p10le", 4);
    const Words common{"-level", "3", "-g", "2", "-coder", "range_tab", "-passlogfile", dir / "log", "-pass"};
    Words first = common;
    first.emplace_back("1");
    Words second = common;
    second.emplace_back("2");
    const Stream plain = ffmpegEncode("ffmpeg", clip, first);
    const Stream trained = ffmpegEncode("ffmpeg", clip, second);
    ASSERT_GT(trained.info.configuration.size(), plain.info.configuration.size());
    EXPECT_TRUE(sameBytes(decode(trained), clip.joined()));
}

TEST(Ffv1Decode, ContextsCarryOverFromOneBatchToTheNext) {
    const Clip clip = makeClip(64, 48, "yuv422p10le", 11);
    for (const uint64_t memory : {1, 700'000}) {
        expectWeDecode(clip, {"-level", "3", "-g", "5"}, {.memory = memory});
        expectWeDecode(clip, {"-level", "1", "-g", "5"}, {.memory = memory});
    }
}

TEST(Ffv1Decode, ParametersMayChangeAtAKeyFrameOfVersion1) {
    const Clip clip = makeClip(64, 48, "yuv420p", 3);
    Stream stream = ffmpegEncode("ffmpeg", clip, {"-level", "1", "-coder", "rice"});
    const Stream other =
        ffmpegEncode("ffmpeg", clip, {"-level", "1", "-coder", "range_tab", "-context", "1"});
    stream.packets.insert(stream.packets.end(), other.packets.begin(), other.packets.end());
    Clip twice = clip;
    twice.pictures.insert(twice.pictures.end(), clip.pictures.begin(), clip.pictures.end());
    EXPECT_TRUE(sameBytes(decode(stream), twice.joined()));
}

TEST(Ffv1Decode, ASliceLongerThanOneSubmission) {
    expectWeDecode(makeClip(640, 240, "gbrp10le", 1), {"-level", "1"});
}

TEST(Ffv1, FieldOrderAndAspectAreInTheBitstream) {
    const Clip clip = makeClip(64, 48, "yuv422p10le", 1);
    const Stream theirs = ffmpegEncode("ffmpeg", clip, {"-level", "3", "-vf", "setfield=bff,setsar=16/15"});
    const VideoInfo read = describe(theirs.info, theirs.packets[0]);
    EXPECT_EQ(read.fieldOrder, FieldOrder::BottomFirst);
    EXPECT_EQ(read.sampleAspect, (Rational{16, 15}));

    const TempDir dir;
    writeAvi(dir / "ours.avi",
             encode(clip, {}, {.sampleAspect = {10, 11}, .fieldOrder = FieldOrder::TopFirst}));
    const Outcome shown = run({"ffmpeg", "-i", dir / "ours.avi", "-vf", "showinfo", "-f", "null", "-"});
    EXPECT_THAT(shown.err, testing::ContainsRegex("sar:10/11 .* i:T"));
}

TEST(Ffv1, AnyPictureSurvivesBothDecoders) {
    EXPECT_TRUE(rc::check([] {
        const auto layout =
            *rc::gen::elementOf(Words{"yuv410p", "yuv420p", "yuv422p10le", "gbrp10le", "gbrp16le"});
        const auto size = rc::gen::resize(100, rc::gen::inRange(1, 260));
        const auto content = *rc::gen::element(Content::Scene, Content::Scene, Content::Noise);
        const Clip clip = makeClip(*size, *size, layout, 1, content);
        const bool golomb = clip.format.depth == 8 && *rc::gen::arbitrary<bool>();
        const Stream stream = encode(clip, {{"coder", golomb ? "golomb" : "range"}});
        RC_ASSERT(decode(stream) == clip.joined());
        RC_ASSERT(ffmpegDecode(ffmpegs().back(), stream, clip.format) == clip.joined());
    }));
}

}  // namespace
}  // namespace vulcine::test
