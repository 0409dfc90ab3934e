// Damaged streams and impossible requests.

#include <rapidcheck.h>

#include "codecs/ffv1/parameters.hpp"
#include "ffv1/streams.hpp"

namespace vulcine::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// Where each slice of a packet with CRCs starts, and then where the last ends.
std::vector<size_t> sliceStarts(const Bytes& packet) {
    std::vector<size_t> starts{packet.size()};
    while (starts.front() > 0) {
        const uint8_t* footer = packet.data() + starts.front() - 8;
        starts.insert(starts.begin(), starts.front() - 8 - (footer[0] << 16 | footer[1] << 8 | footer[2]));
    }
    return starts;
}

Stream withFlippedBit(Stream stream, size_t frame, size_t byte, int bit = 0) {
    Data data = toData(stream.packets.at(frame).data);
    data.at(byte) ^= 1 << bit;
    stream.packets[frame].data = toBytes(data);
    return stream;
}

/// -1 stands for the whole frame.
std::vector<int> damagedSlices(const Frame& frame) {
    std::vector<int> slices;
    for (const Damage& damage : frame.damage)
        slices.push_back(damage.slice ? static_cast<int>(*damage.slice) : -1);
    return slices;
}

/// Whether a grey picture of 3x2 slices is right outside one of them.
bool intactOutside(const Clip& clip, const Data& pixels, const Data& expected, uint32_t slice) {
    for (size_t at = 0; at < pixels.size(); ++at) {
        const size_t cell = at / clip.width * 2 / clip.height * 3 + at % clip.width * 3 / clip.width;
        if (cell != slice && pixels[at] != expected[at]) return false;
    }
    return true;
}

TEST(Ffv1Damage, ACrcErrorIsThrownWithItsFrameAndSlice) {
    const Stream stream = encode(makeClip(96, 36, "gbrp10le", 3), {{"slices", "6"}});
    const Stream damaged = withFlippedBit(stream, 1, sliceStarts(stream.packets[1].data)[4] + 40);
    EXPECT_THAT([&] { decode(damaged); },
                ThrowsMessage<DamagedFrame>(HasSubstr("frame 1, slice 4: CRC mismatch")));
}

TEST(Ffv1Damage, AnyFlippedBitIsNamedAndHarmsNoOtherSlice) {
    for (const char* coder : {"range", "golomb"}) {
        const Clip clip = makeClip(144, 54, "gray", 1);
        Stream stream = encode(clip, {{"slices", "6"}, {"coder", coder}});
        stream.info = describe(stream.info, stream.packets[0]);
        const std::vector<size_t> starts = sliceStarts(stream.packets[0].data);
        Stream all{stream.info};
        std::vector<uint32_t> hit;
        // Every bit of the headers and footers, and the samples next to them.
        for (uint32_t slice = 0; slice < 6; ++slice) {
            for (size_t bit = 0; bit < 160; ++bit) {
                const size_t byte = bit < 80 ? starts[slice] + bit / 8 : starts[slice + 1] - 20 + bit / 8;
                all.packets.push_back(withFlippedBit(stream, 0, byte, static_cast<int>(bit % 8)).packets[0]);
                hit.push_back(slice);
            }
        }
        const std::vector<Frame> frames = decodeFrames(all, {.salvage = true});
        for (size_t index = 0; index < hit.size(); ++index) {
            ASSERT_THAT(damagedSlices(frames[index]),
                        testing::AllOf(testing::Not(IsEmpty()), testing::Each(hit[index])))
                << coder << " " << index;
            ASSERT_TRUE(intactOutside(clip, pixelsOf(frames[index]), clip.pictures[0], hit[index])) << index;
        }
    }
}

TEST(Ffv1Damage, ACutPacketKeepsItsWholeSlicesAndIsBlackElsewhere) {
    const Clip clip = makeClip(144, 54, "gray", 1);
    Stream stream = encode(clip, {{"slices", "6"}});
    stream.packets[0].data = stream.packets[0].data.slice(0, sliceStarts(stream.packets[0].data)[3] + 17);
    const Frame frame = decodeFrames(stream, {.salvage = true}).at(0);
    EXPECT_THAT(damagedSlices(frame), ElementsAre(3, 4, 5));
    Data expected = clip.pictures[0];
    std::fill(expected.begin() + std::ssize(expected) / 2, expected.end(), 0);
    EXPECT_TRUE(sameBytes(pixelsOf(frame), expected));
}

TEST(Ffv1Damage, ItLastsUntilTheNextKeyFrame) {
    const Clip clip = makeClip(144, 54, "gray", 5);
    const Stream stream = ffmpegEncode("ffmpeg", clip, {"-level", "3", "-slices", "6", "-g", "4"});
    const Stream flipped = withFlippedBit(stream, 1, sliceStarts(stream.packets[1].data)[2] + 30);
    std::vector<Frame> frames = decodeFrames(flipped, {.salvage = true});
    for (size_t index = 0; index < frames.size(); ++index) {
        const bool affected = index >= 1 && index <= 3;
        EXPECT_EQ(damagedSlices(frames[index]), affected ? std::vector{2} : std::vector<int>{}) << index;
        EXPECT_TRUE(intactOutside(clip, pixelsOf(frames[index]), clip.pictures[index], affected ? 2 : 99));
    }

    Stream gap = stream;
    gap.packets[2] = {};
    frames = decodeFrames(gap, {.salvage = true});
    EXPECT_THAT(frames[3].damage.at(0).cause, HasSubstr("depends on an earlier frame"));
    EXPECT_TRUE(sameBytes(pixelsOf(frames[4]), clip.pictures[4]));
}

TEST(Ffv1Damage, WithoutCrcsACutFrameIsStillNoticed) {
    for (const Words& options :
         {Words{"-level", "1", "-coder", "rice"}, Words{"-level", "1", "-coder", "range_tab"},
          Words{"-level", "3", "-slicecrc", "0"}}) {
        Stream stream = ffmpegEncode("ffmpeg", makeClip(64, 48, "yuv420p", 1), options);
        stream.packets[0].data = stream.packets[0].data.slice(0, stream.packets[0].data.size() - 40);
        EXPECT_THROW(decode(stream), DamagedFrame) << testing::PrintToString(options);
    }
}

TEST(Ffv1Damage, MutatedPacketsAlwaysYieldAFrame) {
    const Clip clip = makeClip(64, 48, "yuv420p", 3);
    std::vector<Stream> streams;
    for (const char* version : {"1", "3"}) {
        for (const char* coder : {"rice", "range_def"}) {
            streams.push_back(
                ffmpegEncode("ffmpeg", clip, {"-level", version, "-coder", coder, "-slicecrc", "0"}));
            streams.back().info = describe(streams.back().info, streams.back().packets[0]);
        }
    }
    EXPECT_TRUE(rc::check([&] {
        const Stream sound = streams[*rc::gen::inRange<size_t>(0, streams.size())];
        std::mt19937 random(*rc::gen::arbitrary<uint32_t>());
        Stream stream{sound.info};
        for (size_t index = 0; index < 30; ++index) {
            Data data = toData(sound.packets[index % 3].data);
            const size_t start = random() % 2 == 0 ? random() % 60 : random() % data.size();
            std::fill_n(&data[start], std::min<size_t>(1 << random() % 9, data.size() - start),
                        random() % 3 * 127 + 1);
            stream.packets.push_back({toBytes(data)});
        }
        stream.packets.push_back(sound.packets[0]);
        const std::vector<Frame> frames = decodeFrames(stream, {.salvage = true});
        RC_ASSERT(frames.size() == stream.packets.size());
        RC_ASSERT(pixelsOf(frames.back()) == clip.pictures[0]);
    }));
}

TEST(Ffv1Damage, AnyFlippedBitOfTheConfigurationIsRefused) {
    const Stream stream = encode(makeClip(32, 32, "gray", 1));
    for (size_t bit = 0; bit < 8 * stream.info.configuration.size(); ++bit) {
        VideoInfo info = stream.info;
        info.configuration[bit / 8] ^= 1 << bit % 8;
        EXPECT_THROW(describe(info, stream.packets[0]), DataError) << bit;
    }
}

TEST(Ffv1Damage, ImpossibleStreamsAreRefusedByName) {
    const Stream stream = encode(makeClip(32, 32, "gray", 1));
    const auto refusal = [&](const auto& change) {
        ffv1::Parameters parameters = ffv1::readConfiguration(stream.info.configuration);
        VideoInfo info = stream.info;
        change(parameters, info);
        info.configuration = ffv1::writeConfiguration(parameters);
        return [=] { describe(info, stream.packets[0]); };
    };
    EXPECT_THAT(refusal([](auto& parameters, auto&) { parameters.version = 5; }),
                ThrowsMessage<DataError>(HasSubstr("version 5")));
    EXPECT_THAT(refusal([](auto& parameters, auto&) { parameters.columns = 33; }),
                ThrowsMessage<DataError>(HasSubstr("do not fit")));
    EXPECT_THAT(refusal([](auto& parameters, auto&) { parameters.rows = 1 << 30; }),
                ThrowsMessage<DataError>(HasSubstr("more than 65536 slices")));
    EXPECT_THAT(refusal([](auto&, auto& info) { info.width = info.height = 30000; }),
                ThrowsMessage<DataError>(HasSubstr("too large")));
}

TEST(Ffv1Encode, ImpossibleSettingsAreRefusedByName) {
    const Clip clip = makeClip(400, 300, "gray", 0);
    for (const char* slices : {"0", "1025", "4x", "", "2", "1021"}) {
        EXPECT_THAT(
            [&] {
                encode(clip, {{"slices", slices}});
            },
            ThrowsMessage<UsageError>(HasSubstr("slices")))
            << slices;
    }
    EXPECT_THAT(
        [&] {
            encode(clip, {{"coder", "huffman"}});
        },
        ThrowsMessage<UsageError>(HasSubstr("range or golomb")));
}

}  // namespace
}  // namespace vulcine::test
