// Damaged, cut and mutated frames.

#include <algorithm>
#include <functional>

#include "prores/helpers.hpp"

namespace vulcine::test::prores {
namespace {

using testing::HasSubstr;

/// A sound frame whose rows have slices of 8, 4, 2 and 1 macroblocks.
class Damaged : public testing::Test {
protected:
    void use(const std::string& layout, FieldOrder order) {
        sound = encoded(landscape(240, 96, layout, 0.004), layout == "yuv422p10le" ? "hq" : "4444", order);
        contents = rdd36::parse(sound);
    }

    size_t field(size_t offset) const { return sound.at(offset) << 8 | sound.at(offset + 1); }

    /// Whether the frame differs from the sound one only where `lost(x, y)`, and is plausible there.
    testing::AssertionResult harmedOnly(const Frame& frame,
                                        const std::function<bool(uint32_t, uint32_t)>& lost) const {
        const Image whole = decoded(sound);
        Image rest(frame);
        const double quality = psnr(rest, whole);
        rest.forEach([&](uint32_t plane, uint32_t x, uint32_t y) {
            if (lost(x << frame.format.shiftX(plane), y)) rest.at(plane, x, y) = whole.at(plane, x, y);
        });
        if (quality < 20) return testing::AssertionFailure() << "concealed at " << quality << " dB";
        return within(0, rest.samples, whole.samples);
    }

    Data sound;
    rdd36::Contents contents;
};

TEST_F(Damaged, ASliceIsNamedAndHarmsNoOther) {
    use("yuva444p16le", FieldOrder::Progressive);
    const rdd36::Slice& slice = contents.pictures[0].slices.at(9);
    const size_t luma = slice.offset + 8;
    const size_t alpha = luma + field(slice.offset + 2) + field(slice.offset + 4) + field(slice.offset + 6);
    struct Case {
        size_t offset;
        size_t size;
        uint8_t value;
        const char* cause;
    };
    for (const auto& [offset, size, value, cause] :
         std::vector<Case>{{slice.offset, 1, 7 << 3, "header"},
                           {slice.offset + 1, 1, 0, "header"},
                           {slice.offset + 1, 1, 225, "header"},
                           {slice.offset + 2, 2, 255, "header"},
                           {luma, 8, 0, "coefficients"},
                           {luma + 100, 8, 0, "coefficients"},
                           {alpha - 8, 8, 0, "coefficients"},
                           {alpha, slice.offset + slice.size - alpha, 255, "alpha"}}) {
        SCOPED_TRACE(fmt::format("{} bytes of {} at {}", size, value, offset - slice.offset));
        Data broken = sound;
        std::fill_n(&broken[offset], size, value);
        const std::vector<Frame> frames = decode({sound, broken, sound});
        ASSERT_EQ(frames.at(1).damage.size(), 1);
        EXPECT_EQ(frames[1].damage[0].slice, 9);
        EXPECT_THAT(frames[1].damage[0].cause, testing::AllOf(HasSubstr(cause), HasSubstr("x 128, y 32")));
        EXPECT_TRUE(harmedOnly(frames[1], [](uint32_t x, uint32_t y) { return x / 64 == 2 && y / 16 == 2; }));
        EXPECT_TRUE(frames[0].damage.empty() && frames.at(2).damage.empty());
        EXPECT_TRUE(harmedOnly(frames[2], [](uint32_t, uint32_t) { return false; }));
    }
}

TEST_F(Damaged, ASliceOfOneFieldLeavesTheOtherAlone) {
    use("yuv422p10le", FieldOrder::TopFirst);
    Data broken = sound;
    broken[contents.pictures[1].slices.at(4).offset + 1] = 0;
    const Frame frame = decode({broken}).at(0);
    ASSERT_EQ(frame.damage.size(), 1);
    EXPECT_THAT(frame.damage[0].text(), testing::AllOf(HasSubstr("slice 16"), HasSubstr("x 0, y 33")));
    EXPECT_TRUE(
        harmedOnly(frame, [](uint32_t x, uint32_t y) { return x < 128 && y / 32 == 1 && y % 2 == 1; }));
}

TEST_F(Damaged, WithoutSalvageTheFrameIsDroppedAndDecodingGoesOn) {
    use("yuv422p10le", FieldOrder::Progressive);
    Data broken = sound;
    broken[contents.pictures[0].slices.at(2).offset] = 0;
    Decoder decoder(device(), {.codec = "prores"});
    for (const Data& frame : {sound, broken, sound}) decoder.send({toBytes(frame)});
    decoder.flush();
    EXPECT_TRUE(decoder.receive());
    EXPECT_THAT([&] { decoder.receive(); },
                testing::ThrowsMessage<DamagedFrame>(HasSubstr("frame 1, slice 2")));
    EXPECT_TRUE(decoder.receive());
}

TEST_F(Damaged, ACutFrameKeepsTheSlicesBeforeTheCut) {
    use("yuv422p10le", FieldOrder::BottomFirst);
    const auto cutAt = [&](size_t size) { return Data(sound.data(), sound.data() + size); };
    const Frame late = decode({cutAt(contents.pictures[1].slices.at(8).offset + 9)}).at(0);
    ASSERT_EQ(late.damage.size(), 4);
    EXPECT_THAT(late.damage[0].text(), HasSubstr("slice 20: it is cut off"));
    EXPECT_TRUE(harmedOnly(late, [](uint32_t, uint32_t y) { return y >= 64 && y % 2 == 0; }));

    std::vector<Data> frames{sound, cutAt(sound.size() - 1)};
    for (size_t size = 0; size < sound.size(); size += size < 200 ? 3 : 499) frames.push_back(cutAt(size));
    const std::vector<Frame> results = decode(frames);
    for (size_t i = 1; i < frames.size(); ++i) EXPECT_FALSE(results.at(i).damage.empty()) << frames[i].size();
}

TEST_F(Damaged, AFrameWithAnInvalidHeaderIsBlack) {
    use("yuv422p10le", FieldOrder::Progressive);
    for (const auto& [offset, value, cause] :
         std::vector<std::tuple<size_t, uint8_t, std::string>>{{4, 'x', "not a ProRes frame"},
                                                               {9, 20, "too short"},
                                                               {11, 2, "version 2"},
                                                               {16, 255, "too large"},
                                                               {17, 224, "changes"},
                                                               {19, 0, "empty"},
                                                               {20, 0x40, "chroma format 1"},
                                                               {20, 0xC0, "changes"},
                                                               {20, 0x8C, "interlace mode 3"},
                                                               {25, 3, "alpha type 3"},
                                                               {40, 0, "weight"},
                                                               {156, 7 << 3, "picture header"}}) {
        Data broken = sound;
        broken[offset] = value;
        const Frame frame = decode({sound, broken}).at(1);
        ASSERT_EQ(frame.damage.size(), 1) << cause;
        EXPECT_THAT(frame.damage[0].cause, HasSubstr(cause));
        EXPECT_EQ(Image(frame).at(0, 100, 50), 64);
    }
}

TEST(Mutated, FramesNeitherCrashNorReachTheirNeighbours) {
    std::mt19937 random(1);
    for (const rdd36::Header& header : {rdd36::Header{100, 36}, {50, 35, true, 2, 16}}) {
        for (const uint32_t reduction : {1, 2, 8}) {
            const Data sound = rdd36::write(randomContents(header, reduction % 3, reduction));
            std::vector<Data> frames(100, sound);
            for (size_t i = 0; i < frames.size(); ++i) {
                if (i % 10 == 0) continue;
                // Half of them in the headers and the slice table.
                const size_t start = random() % (i % 2 == 0 ? sound.size() : 70);
                const size_t end =
                    std::min<size_t>(start + (1U << random() % (i % 2 == 0 ? 9 : 2)), sound.size());
                for (size_t at = start; at < end; ++at)
                    frames[i][at] = i % 6 == 0 ? 0 : i % 6 == 2 ? 255 : random();
            }
            const std::vector<Frame> results = decode(frames, "", reduction);
            const Image expected = decoded(sound, "", reduction);
            ASSERT_EQ(results.size(), frames.size());
            for (size_t i = 0; i < frames.size(); ++i) {
                const Image result(results[i]);
                EXPECT_LT(std::ranges::max(result.samples), 1U << result.format().depth);
                EXPECT_TRUE(frames[i] != sound || result.samples == expected.samples) << "frame " << i;
            }
        }
    }
}

}  // namespace
}  // namespace vulcine::test::prores
