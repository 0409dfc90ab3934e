// Every descriptor, depth, packing and byte order, against the test's own writer.

#include <algorithm>

#include <rapidcheck.h>

#include "dpx/files.hpp"

namespace vulcine::test {
namespace {

std::vector<DpxSpec> everyStorage() {
    std::vector<DpxSpec> specs;
    for (const uint8_t descriptor : {6, 50, 51, 52, 100, 101, 102, 103}) {
        for (const uint32_t depth : {8, 10, 12, 16, 32}) {
            for (const uint16_t packing : {0, 1, 2}) {
                if (packing != 0 && depth % 8 == 0) continue;
                specs.push_back({descriptor, depth, packing, true});
                specs.push_back({descriptor, depth, packing, false});
            }
        }
    }
    return specs;
}

std::map<std::string, std::string> settingsFor(const DpxSpec& spec) {
    const std::vector<std::string> packings{"packed", "filled-a", "filled-b"};
    return {{"packing", packings[spec.packing]}, {"byte-order", spec.bigEndian ? "big" : "little"}};
}

TEST(DpxStorage, EveryKindDecodes) {
    for (const DpxSpec& spec : everyStorage()) {
        const DpxFile file(spec);
        EXPECT_EQ(describeDpx(file.bytes).details.at("case"), "standard") << testing::PrintToString(spec);
        EXPECT_TRUE(sameBytes(decodeDpx(file.bytes), file.picture)) << testing::PrintToString(spec);
    }
}

TEST(DpxStorage, EveryKindEncodesWithZeroPadding) {
    for (DpxSpec spec : everyStorage()) {
        if (spec.descriptor == 52) continue;
        if (spec.descriptor == 102 && spec.depth == 8) spec.alignRows = false;
        SCOPED_TRACE(testing::PrintToString(spec));
        const DpxFile expected(spec);
        const VideoInfo stream = dpxStream(defaultLayout(expected.format), spec.width, spec.height);
        const Data file = encodeDpx(stream, expected.picture, settingsFor(spec)).at(0);
        ASSERT_EQ(file.size(), expected.bytes.size());
        EXPECT_TRUE(sameBytes(decodeDpx(file), expected.picture));

        const Data black = encodeDpx(stream, Data(expected.picture.size()), settingsFor(spec)).at(0);
        EXPECT_EQ(std::count(black.begin() + 2048, black.end(), 0), black.size() - 2048);
    }
}

TEST(DpxStorage, AnySizeOffsetAndPaddingWorks) {
    const std::vector<DpxSpec> specs = everyStorage();
    EXPECT_TRUE(rc::check([&] {
        for (int i = 0; i < 5; ++i) {
            DpxSpec spec = *rc::gen::elementOf(specs);
            spec.width = *rc::gen::resize(100, rc::gen::inRange(1, 1100));
            if (spec.descriptor == 100 || spec.descriptor == 101) spec.width *= 2;
            spec.height = *rc::gen::inRange(1, 7);
            spec.headerSize = *rc::gen::inRange(1664, 2100);
            spec.linePadding = *rc::gen::inRange(0, 9);
            const DpxFile file(spec);
            RC_ASSERT(decodeDpx(file.bytes) == file.picture);
            const VideoInfo stream = dpxStream(defaultLayout(file.format), spec.width, spec.height);
            RC_ASSERT(decodeDpx(encodeDpx(stream, file.picture, settingsFor(spec)).at(0)) == file.picture);
        }
    }));
}

TEST(DpxStorage, AReelMayChangeItsStorage) {
    const std::vector<DpxFile> files{DpxFile(), DpxFile({.packing = 0, .seed = 2}),
                                     DpxFile({.packing = 2, .bigEndian = false, .seed = 3}),
                                     DpxFile({.headerSize = 8192, .linePadding = 4, .seed = 4})};
    std::vector<Packet> packets(files.size());
    std::ranges::transform(files, packets.begin(),
                           [](const DpxFile& file) { return Packet{toBytes(file.bytes)}; });
    Decoder decoder(device(), {.codec = "dpx"});
    const std::vector<Frame> frames = decodeAll(decoder, packets);
    ASSERT_EQ(frames.size(), files.size());
    for (size_t i = 0; i < files.size(); ++i) {
        EXPECT_TRUE(sameBytes(toData(download(device(), frames[i], "gbrp10le")), files[i].picture));
    }
}

}  // namespace
}  // namespace vulcine::test
