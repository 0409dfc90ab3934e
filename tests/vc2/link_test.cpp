// VC-2 as a link delivers it: in bands, and damaged.

#include "codecs/vc2/data_units.hpp"
#include "vc2/streams.hpp"

namespace vulcine::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Some rows of a picture that is in its default layout.
Data rowsOf(const VideoInfo& info, const Data& pixels, uint32_t top, uint32_t count) {
    const PixelFormat& format = info.format;
    Data rows;
    auto plane = pixels.begin();
    for (uint32_t number = 0; number < 3; ++number) {
        const size_t stride = format.planeWidth(number, info.width) * format.bytesPerSample();
        rows.insert(rows.end(), plane + stride * format.planeHeight(number, top),
                    plane + stride * format.planeHeight(number, top + count));
        plane += stride * format.planeHeight(number, info.height);
    }
    return rows;
}

Frame bandOf(const Clip& clip, uint32_t top, uint32_t count) {
    return upload(device(), toBytes(rowsOf(clip.info, clip.pixels, top, count)), clip.info.width, count,
                  clip.info.layout);
}

/// Sends a picture through both ends in bands.
struct Link {
    Data stream;
    std::vector<Band> bands;
    uint32_t delay = 0;  ///< The most rows that were in and not yet out.

    Link(const Clip& clip, const Settings& settings, uint32_t bandHeight) {
        BandEncoder encoder(device(), clip.info, {settings});
        BandDecoder decoder(device());
        for (uint32_t top = 0; top < clip.info.height; top += bandHeight) {
            const uint32_t count = std::min(bandHeight, clip.info.height - top);
            delay = std::max(delay, top + count - rowsOut());
            for (const Bytes& unit : encoder.send(bandOf(clip, top, count))) {
                Clip::append(stream, toData(unit));
                for (const Band& band : decoder.send(unit)) {
                    EXPECT_EQ(band.top, rowsOut());
                    bands.push_back(band);
                }
            }
        }
    }

    uint32_t rowsOut() const { return bands.empty() ? 0 : bands.back().top + bands.back().rows.height; }

    void expectPicture(const VideoInfo& info, const Data& pixels) const {
        EXPECT_EQ(rowsOut(), info.height);
        for (const Band& band : bands)
            EXPECT_TRUE(sameBytes(pixelsOf(band.rows), rowsOf(info, pixels, band.top, band.rows.height)))
                << band.top;
    }
};

TEST(Vc2Bands, DecodesTheFirstRowsBeforeTheLastAreSupplied) {
    const Clip clip(64, 256, "yuv422p10le");
    const std::vector<std::pair<Settings, uint32_t>> delays{
        {{{"wavelet", "haar1"}, {"wavelet-depth", "1"}, {"slice-size", "32x8"}}, 8},
        {{{"wavelet", "legall"}, {"wavelet-depth", "2"}, {"slice-size", "32x8"}}, 22},
        {{}, 140}};
    for (auto [settings, delay] : delays) {
        settings["bitrate"] = "lossless";
        const Link link(clip, settings, 8);
        EXPECT_EQ(link.delay, delay);
        link.expectPicture(clip.info, clip.pixels);
    }
}

TEST(Vc2Bands, KeepsTheRateAndDecodesAsWholeFramesDo) {
    const Clip clip(70, 122, "yuv420p");
    for (const char* profile : {"hq", "ld"}) {
        const Settings settings{{"profile", profile},
                                {"wavelet", "legall"},
                                {"wavelet-depth", "2"},
                                {"slice-size", "24x10"},
                                {"bitrate", bitrateFor(5001)}};
        for (const uint32_t bandHeight : {6, 50}) {
            const Link link(clip, settings, bandHeight);
            EXPECT_EQ(link.stream.size(), 5001);
            link.expectPicture(clip.info, decode(cut(link.stream)));
        }
    }
}

TEST(Vc2Bands, RefusesBandsThatDoNotFit) {
    const Clip clip(64, 16, "yuv420p");
    BandEncoder encoder(device(), clip.info, {{{"wavelet", "legall"}, {"wavelet-depth", "2"}}});
    EXPECT_THROW(encoder.send(bandOf(clip, 0, 3)), UsageError);
    EXPECT_THROW(encoder.send(bandOf({32, 16, "yuv420p"}, 0, 4)), UsageError);
    encoder.send(bandOf(clip, 0, 4));
    EXPECT_THROW(encoder.send(bandOf(clip, 0, 16)), UsageError);
}

/// Haar keeps a slice's errors within it. There are 4 by 8.
class Vc2Damage : public testing::Test {
protected:
    Data encode(Settings settings) const {
        settings.insert({{"wavelet", "haar1"}, {"wavelet-depth", "1"}});
        return join(clip.encode(settings));
    }

    static Frame salvage(const Data& sound, const Data& damaged) {
        Decoder decoder(device(), describe({"vc2"}, {toBytes(sound)}), {.salvage = true});
        return decodeAll(decoder, {{toBytes(damaged)}}).at(0);
    }

    static std::vector<uint32_t> sliceStarts(const Data& packet) {
        size_t position = 0;
        return vc2::UnitReader().next(packet, position).value_or(vc2::Piece()).slices.starts;
    }

    /// The slices that are listed, having checked that the luma of all others is unharmed.
    std::vector<uint32_t> damagedSlices(const Data& sound, const Data& damaged) const {
        const Frame frame = salvage(sound, damaged);
        std::vector<uint32_t> slices;
        for (const Damage& damage : frame.damage) slices.push_back(damage.slice.value_or(UINT32_MAX));
        const Data expected = decode(cut(sound));
        const Data actual = pixelsOf(frame);
        size_t harmed = 0;
        for (uint32_t i = 0; i < 2 * 128 * 128; ++i)
            harmed +=
                actual[i] != expected[i] && std::ranges::count(slices, i / 256 / 16 * 4 + i % 256 / 64) == 0;
        EXPECT_EQ(harmed, 0);
        return slices;
    }

    const Clip clip{128, 128, "yuv422p10le"};
};

TEST_F(Vc2Damage, FindsTheSlicesAfterAWrongLength) {
    const Data sound = encode({});
    for (const uint32_t slice : {0, 13, 31}) {
        Data damaged = sound;
        damaged[sliceStarts(sound)[slice] + 2] ^= 0x55;
        EXPECT_EQ(damagedSlices(sound, damaged), std::vector{slice});
    }
}

TEST_F(Vc2Damage, NamesASliceWithAnEndlessCode) {
    const Data sound = encode({});
    Data damaged = sound;
    std::fill_n(&damaged[sliceStarts(sound)[5] + 3], 12, 0);
    EXPECT_EQ(damagedSlices(sound, damaged), std::vector<uint32_t>{5});
    EXPECT_THROW(decode({{toBytes(damaged)}}), DamagedFrame);
}

TEST_F(Vc2Damage, KeepsWhatPrecedesACut) {
    for (const char* profile : {"hq", "ld"}) {
        const Data sound = encode({{"profile", profile}});
        const Data damaged(sound.begin(), sound.begin() + sliceStarts(sound)[30] + 9);
        EXPECT_EQ(damagedSlices(sound, damaged), (std::vector<uint32_t>{30, 31}));
    }
}

TEST_F(Vc2Damage, LosesOnlyTheSlicesOfALostFragment) {
    const Data sound = encode({{"fragments", "yes"}});
    const std::string_view text(reinterpret_cast<const char*>(sound.data()), sound.size());
    Data damaged = sound;
    damaged[text.rfind("BBCD\xEC", text.rfind("BBCD\xEC") - 1)] = 0;
    EXPECT_EQ(damagedSlices(sound, damaged), (std::vector<uint32_t>{24, 25, 26, 27}));

    BandDecoder decoder(device());
    EXPECT_THAT(decoder.send(toBytes(damaged)).at(0).rows.damage, Contains(Field(&Damage::slice, 24)));
    EXPECT_EQ(decoder.send(toBytes(sound).slice(0, text.rfind("BBCD\xEC"))).at(0).rows.height, 112);
    EXPECT_EQ(decoder.flush().at(0).rows.damage.size(), 4);
}

TEST_F(Vc2Damage, TakesPacketsWithoutASequenceHeader) {
    const Data sound = encode({});
    const Frame frame = salvage(sound, Data(sound.begin() + sound[8], sound.end()));
    EXPECT_TRUE(frame.damage.empty());
    EXPECT_TRUE(sameBytes(pixelsOf(frame), decode(cut(sound))));
}

/// For each packet of a stream, `.` if it is sound and `x` if not.
std::string verdicts(const Data& stream, const VideoInfo& info) {
    std::vector<Packet> packets;
    for (Bytes rest = toBytes(stream); !rest.empty();) {
        const size_t size = vc2FrameSize(rest, info.configuration, true).value_or(0);
        packets.push_back({rest.slice(0, size)});
        rest = rest.slice(size, rest.size() - size);
    }
    Decoder decoder(device(), info, {.salvage = true});
    std::string text;
    for (const Frame& frame : decodeAll(decoder, packets)) text += frame.damage.empty() ? '.' : 'x';
    return text;
}

TEST(Vc2Stream, GivesALostFrameItsPlace) {
    const Clip clip(32, 32, "yuv422p10le", std::vector(3, Content::Scene));
    for (const char* fragments : {"no", "yes"}) {
        const auto packets =
            clip.encode({{"wavelet", "haar1"}, {"wavelet-depth", "1"}, {"fragments", fragments}});
        const VideoInfo info = describe({"vc2"}, packets[0]);
        for (const bool oneSequence : {false, true}) {
            Data sound;
            std::vector<size_t> starts;
            std::vector<size_t> pictures;
            for (const Packet& packet : packets) {
                Data units = toData(packet.data);
                if (oneSequence && !sound.empty()) {
                    sound.resize(sound.size() - vc2::parseInfoBytes);
                    units.erase(units.begin(), units.begin() + units[8]);
                }
                const std::string_view text(reinterpret_cast<const char*>(units.data()), units.size());
                starts.push_back(sound.size());
                pictures.push_back(sound.size() + std::min(text.find("BBCD\xE8"), text.find("BBCD\xEC")));
                Clip::append(sound, units);
            }
            EXPECT_EQ(verdicts(sound, info), "...");
            for (const auto& [frame, expected] : {std::pair{1, ".x."}, {2, "..x"}}) {
                SCOPED_TRACE(fmt::format("{} {} {}", fragments, oneSequence, frame));
                for (const auto& [offset, change] : {std::pair{0, 1}, {4, 8}, {4, 1}}) {
                    Data damaged = sound;
                    damaged[pictures[frame] + offset] ^= change;
                    EXPECT_EQ(verdicts(damaged, info), expected) << offset << " " << change;
                }
                Data wiped = sound;
                std::fill(&wiped[starts[frame]], &wiped[pictures[frame] + 20], 0);
                EXPECT_EQ(verdicts(wiped, info), expected);
            }
            for (const size_t size : {starts[2] + 6, pictures[2] - 1, pictures[2] + 15})
                EXPECT_EQ(verdicts(Data(sound.begin(), sound.begin() + size), info), "..x") << size;
        }
    }
}

TEST(Vc2Stream, TakesEmptySequencesForNoFrames) {
    const Data frame =
        join(Clip(32, 32, "yuv422p10le").encode({{"wavelet", "haar1"}, {"wavelet-depth", "1"}}));
    const Data header(frame.begin(), frame.begin() + frame[8]);
    const Data end(frame.end() - vc2::parseInfoBytes, frame.end());
    Data stream;
    for (const Data& units : {header, end, frame, end, header, end, frame, header, end, end})
        Clip::append(stream, units);
    EXPECT_EQ(verdicts(stream, describe({"vc2"}, {toBytes(frame)})), "..");
}

TEST_F(Vc2Damage, RefusesDirac) {
    Data packet = encode({{"bitrate", "lossless"}});
    packet[packet[8] + 4] = 0x0C;
    EXPECT_THAT([&] { describe({"vc2"}, {toBytes(packet)}); },
                ThrowsMessage<UnsupportedData>(HasSubstr("Dirac")));
}

TEST_F(Vc2Damage, RefusesAbsurdPictures) {
    const Data sound = encode({{"bitrate", "lossless"}});
    const auto causeWith = [&](uint32_t depth, uint32_t slices) {
        vc2::HeaderWriter writer;
        for (const uint32_t value : {vc2::haarWithShift, depth, slices, slices, 0U, 1U}) writer.number(value);
        writer.custom({});
        for (uint32_t subband = 0; subband <= 3 * depth; ++subband) writer.number(0);
        Data packet = sound;
        std::ranges::copy(writer.bytes(), packet.begin() + sound[8] + vc2::parseInfoBytes + 4);
        return salvage(sound, packet).damage.at(0).cause;
    };
    EXPECT_THAT(causeWith(14, 1), HasSubstr("too deep"));
    EXPECT_THAT(causeWith(40, 1), HasSubstr("levels"));
    EXPECT_THAT(causeWith(1, 2000), HasSubstr("too many slices"));
    EXPECT_THAT(causeWith(1, 65536), HasSubstr("cannot have"));
}

TEST_F(Vc2Damage, SurvivesNoiseAndLeavesOtherFramesAlone) {
    std::mt19937 random(1);
    for (const Settings& settings :
         {Settings{}, Settings{{"profile", "ld"}, {"fragments", "yes"}, {"fields", "yes"}}}) {
        const Data sound = encode(settings);
        std::vector<Packet> packets{{toBytes(sound)}};
        for (int round = 0; round < 60; ++round) {
            Data damaged = sound;
            for (int i = 0; i <= round / 4; ++i)
                damaged[random() % (round % 3 == 0 ? 128 : sound.size())] = random();
            packets.push_back({toBytes(damaged)});
        }
        packets.push_back(packets[0]);
        Decoder decoder(device(), {"vc2"}, {.salvage = true});
        const std::vector<Frame> frames = decodeAll(decoder, packets);
        EXPECT_TRUE(sameBytes(pixelsOf(frames.back()), pixelsOf(frames.front())));
    }
}

}  // namespace
}  // namespace vulcine::test
