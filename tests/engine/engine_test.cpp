// The device, its memory, and the contract of Decoder and Encoder.

#include <numeric>

#include <rapidcheck.h>

#include "gpu/batch_queue.hpp"
#include "gpu/transfer.hpp"
#include "kernels/crc.hpp"
#include "support/support.hpp"

namespace vulcine::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const VideoInfo rawStream{.codec = "rawvideo", .width = 64, .height = 48, .layout = "yuv422p10le"};

Packet rawPacket(uint32_t seed) {
    return {toBytes(makePicture(64, 48, pixelFormatOf(rawStream.layout), Content::Noise, seed)), seed * 10,
            10};
}

TEST(Device, ListsTheOneInUseAsSound) {
    const std::vector<DeviceInfo> devices = listDevices();
    ASSERT_LT(device().info().index, devices.size());
    EXPECT_EQ(devices[device().info().index].name, device().info().name);
    EXPECT_EQ(devices[device().info().index].problem, "");
}

TEST(Device, HasTheSubgroupSizeThatLavapipeWasAskedFor) {
    const char* bits = std::getenv("LP_NATIVE_VECTOR_WIDTH");
    if (bits == nullptr || device().info().kind != DeviceInfo::Kind::Cpu)
        GTEST_SKIP() << "lavapipe's subgroup size";
    EXPECT_EQ(device().info().subgroupSize, std::stoul(bits) / 32);
}

TEST(Device, RefusesAChoiceThatDoesNotExist) {
    EXPECT_THROW(Device({.choice = "fastest"}), UsageError);
    EXPECT_THAT([] { Device({.choice = "99"}); }, ThrowsMessage<DeviceError>(HasSubstr("no device 99")));
}

TEST(Device, TimesStagesOnlyWhenAsked) {
    const Device timed({.choice = deviceChoice(), .timings = true});
    upload(timed, rawPacket(0).data, 64, 48, rawStream.layout);
    EXPECT_THAT(timed.timings(), testing::Contains(testing::Field(&StageTiming::stage, HasSubstr("unpack"))));
    EXPECT_THAT(device().timings(), testing::IsEmpty());
}

TEST(Memory, IsReusedAcrossSizesAndNeverPassesTheBudget) {
    const Device small({.choice = deviceChoice(), .memory = 16 << 20});
    for (const uint64_t mebibytes : {10, 3, 12, 7, 14})
        EXPECT_TRUE(small.context().allocate(mebibytes << 20));
    const gpu::Buffer held = small.context().allocate(10 << 20);
    EXPECT_THAT([&] { small.context().allocate(10 << 20); }, ThrowsMessage<DeviceError>(HasSubstr("16 MiB")));
    EXPECT_LE(small.peakMemory(), small.memoryBudget());
}

TEST(Memory, LiveBuffersNeverOverlap) {
    EXPECT_TRUE(rc::check([] {
        std::map<uint64_t, gpu::Buffer> live;
        for (const uint32_t size :
             *rc::gen::container<std::vector<uint32_t>>(rc::gen::inRange(0U, 300000U))) {
            if (size % 3 == 0 && !live.empty()) live.erase(live.begin());
            const gpu::Buffer buffer = device().context().allocate(size);
            RC_ASSERT(live.emplace(buffer.address(), buffer).second);
        }
        uint64_t end = 0;
        for (const auto& [address, buffer] : live) {
            RC_ASSERT(address >= end);
            end = address + buffer.size() + gpu::Buffer::slack;
        }
    }));
}

TEST(Transfer, CarriesOrdinaryAndPinnedMemoryOfAnySize) {
    for (const size_t size : {size_t{1}, size_t{4097}, size_t{9} << 20 | 3}) {
        const Data data = makePicture(size, 1, pixelFormatOf("gray"), Content::Noise, size);
        for (const Bytes& host : {Bytes(size), device().allocate(size + 5).slice(5, size)}) {
            std::ranges::copy(data, host.data());
            const gpu::Buffer buffer = device().context().allocate(size);
            gpu::upload(device().context(), host, buffer);
            EXPECT_TRUE(sameBytes(toData(gpu::download(device().context(), buffer)), data));
        }
    }
}

TEST(Crc, MatchesTheCatalogueOfCrcs) {
    // CRC-32/CKSUM is this CRC inverted, and its check value is 0x765E7680.
    EXPECT_EQ(crc32(Data{'1', '2', '3', '4', '5', '6', '7', '8', '9'}), ~0x765E7680U);
}

TEST(BatchQueue, KeepsOrderAndHoldsNoMoreThanItsMemory) {
    EXPECT_TRUE(rc::check([] {
        constexpr uint64_t itemBytes = 100;
        const gpu::BatchPlan plan{*rc::gen::inRange(1U, 20U), itemBytes, *rc::gen::inRange(1U, 4U)};
        const uint64_t memory = *rc::gen::inRange(1U, 5000U);
        gpu::BatchQueue<int, int> queue(plan, memory, [](std::vector<int>& items) { return items; });
        std::vector<int> sent(*rc::gen::inRange(0, 300));
        std::iota(sent.begin(), sent.end(), 0);
        std::vector<int> received;
        for (const int item : sent) {
            queue.push(item, 0);
            RC_ASSERT((item + 1 - received.size()) * itemBytes <= std::max(memory, itemBytes));
            if (const auto result = queue.pop(queue.full())) received.push_back(*result);
        }
        queue.flush();
        while (const auto result = queue.pop(true)) received.push_back(*result);
        RC_ASSERT(received == sent);
    }));
}

TEST(Decoder, AFrameStaysIntactWhileLaterOnesAreDecoded) {
    Decoder decoder(device(), rawStream, {.memory = 100'000});
    std::vector<Packet> packets;
    for (uint32_t seed = 0; seed < 50; ++seed) packets.push_back(rawPacket(seed));
    const std::vector<Frame> frames = decodeAll(decoder, packets);
    ASSERT_EQ(frames.size(), packets.size());
    for (size_t index = 0; index < frames.size(); ++index) {
        EXPECT_EQ(frames[index].time, packets[index].time);
        EXPECT_TRUE(sameBytes(toData(download(device(), frames[index], rawStream.layout)),
                              toData(packets[index].data)));
    }
}

TEST(Decoder, GoesOnAfterAFlushAndAfterADamagedFrame) {
    Decoder decoder(device(), rawStream);
    EXPECT_FALSE(decoder.receive());
    decoder.send(rawPacket(0));
    decoder.flush();
    EXPECT_TRUE(decoder.receive());
    decoder.send({});
    decoder.send(rawPacket(2));
    decoder.flush();
    EXPECT_THAT([&] { decoder.receive(); },
                ThrowsMessage<DamagedFrame>(HasSubstr("frame 1: the frame is empty")));
    EXPECT_EQ(decoder.receive().value().time, 20);
    EXPECT_FALSE(decoder.receive());
}

TEST(Decoder, CanBeDestroyedWithWorkInFlightAndItsFramesOutliveTheDevice) {
    std::optional<Frame> frame;
    {
        Decoder decoder(Device({.choice = deviceChoice()}), rawStream, {.memory = 200'000});
        for (uint32_t seed = 0; seed < 40; ++seed) {
            decoder.send(rawPacket(seed));
            if (auto next = decoder.receive()) frame = next;
        }
    }
    EXPECT_EQ(frame.value().width, 64);
}

TEST(Encoder, RefusesWhatItCannotHonour) {
    VideoInfo stream{.codec = "ffv1", .width = 64, .height = 48, .format = pixelFormatOf("gray")};
    EXPECT_THAT(
        [&] {
            Encoder(device(), stream, {{{"quality", "9"}}});
        },
        ThrowsMessage<UsageError>(HasSubstr("no setting 'quality'")));
    Encoder encoder(device(), stream);
    EXPECT_THROW(encoder.send({}), UsageError);
    EXPECT_THAT([&] { encoder.send(upload(device(), rawPacket(0).data, 64, 48, rawStream.layout)); },
                ThrowsMessage<DataError>(HasSubstr("to 64x48 yuv422p10le")));
    stream.width = maxPictureSide + 1;
    EXPECT_THROW(Encoder(device(), stream), DataError);
    stream.codec = "h264";
    EXPECT_THROW(Encoder(device(), stream), UsageError);
}

TEST(Codecs, ALongStreamStaysWithinASmallBudget) {
    const Device small({.choice = deviceChoice(), .memory = 8 << 20});
    const VideoInfo described = describe(rawStream, rawPacket(0));
    VideoInfo coded = described;
    coded.codec = "ffv1";
    Decoder source(small, described, {.memory = 1 << 20});
    Encoder encoder(small, coded, {.memory = 3 << 20});
    Decoder decoder(small, encoder.info(), {.memory = 3 << 20});
    int64_t frames = 0;
    const auto check = [&](const std::optional<Frame>& frame) {
        EXPECT_TRUE(!frame || frame->time == 10 * frames++);
        return frame.has_value();
    };
    const auto decode = [&](const std::optional<Packet>& packet) {
        if (packet) decoder.send(*packet);
        return check(decoder.receive()) || packet;
    };
    const auto encode = [&](const std::optional<Frame>& frame) {
        if (frame) encoder.send(*frame);
        return decode(encoder.receive()) || frame;
    };
    for (uint32_t seed = 0; seed < 1000; ++seed) {
        source.send(rawPacket(seed));
        encode(source.receive());
    }
    source.flush();
    while (encode(source.receive())) continue;
    encoder.flush();
    while (decode(encoder.receive())) continue;
    decoder.flush();
    while (check(decoder.receive())) continue;
    EXPECT_EQ(frames, 1000);
}

}  // namespace
}  // namespace vulcine::test
