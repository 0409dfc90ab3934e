#include "support/support.hpp"

namespace vulcine::test {
namespace {

VideoInfo rawStream(const std::string& layout) {
    return {.codec = "rawvideo", .width = 7, .height = 3, .layout = layout};
}

TEST(RawVideo, StreamsKeepOrderAndTimesOverManyBatches) {
    std::vector<Packet> packets(400);
    for (int i = 0; i < 400; ++i) {
        packets[i] = {toBytes(makePicture(7, 3, pixelFormatOf("gbrp"), Content::Noise, i)), i, 1};
    }
    Decoder decoder(device(), rawStream("rgb24"));
    const std::vector<Frame> frames = decodeAll(decoder, packets);
    Encoder encoder(device(), decoder.info());
    const std::vector<Packet> again = encodeAll(encoder, frames);
    ASSERT_EQ(again.size(), packets.size());
    for (size_t i = 0; i < packets.size(); ++i) {
        EXPECT_TRUE(sameBytes(toData(again[i].data), toData(packets[i].data)));
        EXPECT_EQ(again[i].time, packets[i].time);
    }
}

TEST(RawVideo, NoLayoutMeansTheDefault) {
    VideoInfo stream = rawStream("");
    EXPECT_THROW(describe(stream, {Bytes(1)}), UsageError);
    stream.format = pixelFormatOf("p010");
    EXPECT_EQ(describe(stream, {Bytes(1)}).layout, "yuv420p10le");
    EXPECT_EQ(Encoder(device(), stream).info().layout, "yuv420p10le");
}

TEST(RawVideo, JpegLayoutsAreFullRange) {
    EXPECT_EQ(describe(rawStream("yuvj420p"), {Bytes(1)}).color.range, ColorRange::Full);
}

TEST(RawVideo, APacketOfTheWrongSizeIsDamage) {
    for (const size_t size : {62, 64}) {
        Decoder decoder(device(), rawStream("rgb24"));
        EXPECT_THROW(decodeAll(decoder, {{Bytes(size)}}), DamagedFrame);
    }
}

TEST(RawVideo, ALayoutOfAnotherFormatIsRefused) {
    VideoInfo stream = rawStream("rgba");
    stream.format = pixelFormatOf("gray");
    EXPECT_THROW(Encoder(device(), stream), UsageError);
    EXPECT_THROW(Decoder(device(), stream).send({Bytes(84)}), UsageError);
}

}  // namespace
}  // namespace vulcine::test
