// Version 4: floats and mosaics, against FFmpeg 9.

#include <cstring>

#include <rapidcheck.h>

#include "ffv1/streams.hpp"

namespace vulcine::test {
namespace {

const Words floatLayouts{"gbrpf16le", "gbrapf16le", "gbrpf32le", "gbrapf32le", "grayf16le", "yaf16le"};
const Words draft{"-level", "4", "-strict", "experimental"};

/// Puts zeros of both signs, infinities, NaNs, subnormals and the extreme bit patterns into a clip.
Clip withOddFloats(Clip clip) {
    const std::vector<uint32_t> odd =
        clip.format.half
            ? std::vector<uint32_t>{0, 0x8000, 0x7C00, 0xFC00, 0x7C01, 0x7FFF, 0xFFFF, 0xFFFE, 1, 0x8001}
            : std::vector<uint32_t>{0,          0x80000000, 0x7F800000, 0xFF800000, 0x7F800001,
                                    0x7FFFFFFF, 0xFFFFFFFF, 0xFFFFFFFE, 1,          0x80000001};
    const size_t bytes = clip.format.bytesPerSample();
    for (Data& picture : clip.pictures) {
        for (size_t at = 0; at < picture.size() / bytes; at += 97) {
            std::memcpy(&picture[at * bytes], &odd[at / 97 % odd.size()], bytes);
        }
    }
    return clip;
}

class Version4 : public testing::Test {
protected:
    void SetUp() override {
        if (run({program_, "-h", "encoder=ffv1"}).out.find("bayer_rggb16le") == std::string::npos) {
            GTEST_SKIP() << "FFV1 version 4 against FFmpeg 9: VULCINE_TEST_FFMPEG is not set";
        }
    }

    void expectFfmpegDecodes(const Clip& clip, const Settings& settings = {}) const {
        EXPECT_TRUE(sameBytes(ffmpegDecode(program_, encode(clip, settings), clip.format), clip.joined()))
            << defaultLayout(clip.format);
    }

    void expectWeDecode(const Clip& clip, const Words& options) const {
        SCOPED_TRACE(defaultLayout(clip.format) + testing::PrintToString(options));
        EXPECT_TRUE(sameBytes(decode(ffmpegEncode(program_, clip, draft + options)), clip.joined()));
    }

    const std::string& program() const { return program_; }

private:
    std::string program_ = ffmpegs().back();
};

TEST_F(Version4, FfmpegDecodesOurFloats) {
    for (const std::string& layout : floatLayouts) {
        for (const Content content : {Content::Scene, Content::Bits, Content::Flat}) {
            expectFfmpegDecodes(makeClip(131, 75, layout, 2, content), {{"slices", "4"}});
        }
        expectFfmpegDecodes(withOddFloats(makeClip(131, 75, layout, 1)), {{"context", "large"}});
    }
}

// FFmpeg 9.0 has no encoder for floats with alpha, and cannot decode the grey ones that it writes.
TEST_F(Version4, WeDecodeFfmpegsFloats) {
    for (const char* layout : {"gbrpf16le", "gbrpf32le"}) {
        for (const Content content : {Content::Scene, Content::Bits, Content::Flat}) {
            expectWeDecode(makeClip(131, 75, layout, 3, content), {"-coder", "range_tab", "-g", "2"});
        }
        const Clip odd = withOddFloats(makeClip(131, 75, layout, 1));
        expectWeDecode(makeClip(131, 75, layout, 1), {"-remap_mode", "1"});
        expectWeDecode(odd, {"-remap_optimizer", "5", "-context", "1"});
        if (!odd.format.half) continue;
        expectWeDecode(odd, {"-remap_mode", "0"});
        expectWeDecode(odd, {"-coder", "rice"});
    }
}

TEST_F(Version4, TablesLongerThanOneSubmission) {
    for (const char* layout : {"gbrpf32le", "gbrpf16le"}) {
        const Clip clip = makeClip(320, 280, layout, 1, Content::Bits);
        expectFfmpegDecodes(clip, {{"slices", "1"}});
        expectWeDecode(makeClip(320, 280, layout, 1, Content::Noise),
                       {"-slices", "2", "-coder", "range_tab"});
    }
}

TEST_F(Version4, Mosaics) {
    for (const Content content : {Content::Scene, Content::Bits}) {
        const Clip clip = makeClip(134, 74, "bayer_rggb16le", 2, content);
        expectFfmpegDecodes(clip, {{"slices", "12"}});
        expectWeDecode(clip, {"-slices", "12", "-coder", "range_tab"});
    }
    expectWeDecode(makeClip(134, 74, "bayer_rggb16le", 2), {"-coder", "rice"});
}

TEST_F(Version4, WeDecodeIntegers) {
    for (const char* layout : {"gray", "ya8", "yuv420p", "yuva444p10le", "yuv422p16le", "gbrp", "gbrp10le",
                               "gbrap12le", "gbrp16le"}) {
        for (const char* coder : {"rice", "range_tab"}) {
            expectWeDecode(makeClip(133, 75, layout, 3), {"-coder", coder, "-slices", "12", "-g", "2"});
        }
    }
}

TEST_F(Version4, OurFloatsAreAboutAsSmallAsFfmpegs) {
    for (const char* layout : {"gbrpf16le", "gbrpf32le"}) {
        const Clip clip = makeClip(240, 136, layout, 1);
        const Stream theirs =
            ffmpegEncode(program(), clip, draft + Words{"-slices", "4", "-coder", "range_tab"});
        EXPECT_LT(encode(clip, {{"slices", "4"}}).packets[0].data.size(),
                  theirs.packets[0].data.size() * 105 / 100);
    }
}

TEST(Floats, EveryBitComesBack) {
    EXPECT_TRUE(rc::check([] {
        const auto layout = *rc::gen::elementOf(floatLayouts + Words{"grayf32le"});
        const auto size = rc::gen::resize(100, rc::gen::inRange(1, 120));
        Clip clip = makeClip(*size, *size, layout, 1, Content::Bits);
        // Masks leave values that are sparse, dense or evenly spaced, high or low.
        const auto bits = rc::gen::resize(100, rc::gen::arbitrary<uint32_t>());
        const uint32_t kept = *bits & *bits;
        const uint32_t set = *rc::gen::element(0U, ~kept, *bits);
        Data& bytes = clip.pictures[0];
        for (size_t at = 0; at < bytes.size(); ++at)
            bytes[at] = (bytes[at] & kept >> at % 4 * 8) | set >> at % 4 * 8;
        RC_ASSERT(decode(encode(clip)) == clip.joined());
    }));
}

TEST(Floats, DamageIsNamedAndBounded) {
    const Clip clip = makeClip(64, 48, "gbrpf32le", 1);
    Stream stream = encode(clip, {{"slices", "4"}});
    stream.info = describe(stream.info, stream.packets[0]);
    std::mt19937 random(1);
    for (int mutation = 0; mutation < 200; ++mutation) {
        Data data = toData(stream.packets[0].data);
        data[mutation < 100 ? mutation : random() % data.size()] ^= 1 + random() % 255;
        stream.packets.push_back({toBytes(data)});
    }
    const std::vector<Frame> frames = decodeFrames(stream, {.salvage = true});
    for (size_t index = 0; index < frames.size(); ++index)
        EXPECT_EQ(frames[index].damage.empty(), index == 0) << index;
}

TEST(Floats, OnlyWhatVersion3CannotHoldIsVersion4) {
    for (const auto& [layout, version] :
         {std::pair{"gbrap16le", "3.4"}, {"gbrpf16le", "4.10"}, {"bayer_rggb16le", "4.10"}}) {
        const Stream stream = encode(makeClip(16, 16, layout, 1));
        EXPECT_EQ(describe(stream.info, stream.packets[0]).details["version"], version);
    }
    EXPECT_THROW(encode(makeClip(15, 16, "bayer_rggb16le", 1)), UsageError);
    EXPECT_THROW(encode(makeClip(16, 16, "gbrpf16le", 1), {{"coder", "golomb"}}), UsageError);
}

}  // namespace
}  // namespace vulcine::test
