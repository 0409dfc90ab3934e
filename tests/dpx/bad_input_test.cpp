#include <rapidcheck.h>

#include "dpx/files.hpp"

namespace vulcine::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expectRefusal(const DpxFile& file, const std::string& words) {
    EXPECT_THAT([&] { decodeDpx(file.bytes); }, ThrowsMessage<DataError>(HasSubstr(words)));
}

TEST(DpxBadInput, EveryCutIsNoticed) {
    const DpxFile file;
    for (size_t size = 1; size < file.bytes.size(); ++size) {
        EXPECT_THAT(
            [&] {
                describeDpx({file.bytes.begin(), file.bytes.begin() + size});
            },
            ThrowsMessage<DataError>(HasSubstr("cut short")));
    }
}

TEST(DpxBadInput, ACutFileDoesNotPassForUnalignedRows) {
    DpxFile file({.descriptor = 6, .width = 13, .height = 20});
    file.bytes.resize(file.bytes.size() - 8);
    expectRefusal(file, "cut short");
}

TEST(DpxBadInput, RefusalsSayWhy) {
    expectRefusal(DpxFile().setText(0, "II*"), "not a DPX file");
    expectRefusal(DpxFile().set(806, 1, 2), "RLE");
    expectRefusal(DpxFile().set(806, 2, 2), "encoding 2");
    expectRefusal(DpxFile().set(800, 150, 1), "descriptor 150");
    expectRefusal(DpxFile().set(803, 64, 1), "64-bit");
    expectRefusal(DpxFile().set(803, 0, 1), "0-bit");
    expectRefusal(DpxFile().set(804, 3, 2), "packing 3");
    expectRefusal(DpxFile().set(768, 8, 2), "orientation 8");
    expectRefusal(DpxFile().set(780, 1), "signed");
    expectRefusal(DpxFile().setText(8, "V2.0HDR").set(668, 0, 1), "datum mapping direction");
}

TEST(DpxBadInput, AbsurdNumbersDoNotOverflow) {
    expectRefusal(DpxFile().set(772, 0), "empty");
    expectRefusal(DpxFile().set(772, 32769), "too large");
    expectRefusal(DpxFile().set(772, ~0U).set(776, ~0U), "too large");
    expectRefusal(DpxFile().set(772, 32768).set(776, 32768), "too large");
    expectRefusal(DpxFile({51, 32}).set(772, 32768).set(776, 16384), "needs 8589936640");
    expectRefusal(DpxFile().set(4, 0xffffff00), "cut short");
    expectRefusal(DpxFile().set(812, 0x40000000 - 56), "cut short");
}

TEST(DpxBadInput, AReelMayNotChangeItsPicture) {
    for (const DpxFile& other :
         {DpxFile({.width = 15}), DpxFile({.depth = 12}), DpxFile({51}), DpxFile().set(768, 4, 2)}) {
        Decoder decoder(device(), {.codec = "dpx"});
        EXPECT_THAT(
            [&] {
                decodeAll(decoder, {{toBytes(DpxFile().bytes)}, {toBytes(other.bytes)}});
            },
            ThrowsMessage<DamagedFrame>(HasSubstr("frame 1: the picture changes")));
    }
}

TEST(DpxBadInput, AnyDamagedHeaderDecodesOrIsRefused) {
    EXPECT_TRUE(rc::check([] {
        for (int attempt = 0; attempt < 20; ++attempt) {
            DpxFile file;
            for (int change = 0; change < 2; ++change) {
                const size_t offset =
                    *rc::gen::element(6, 7, 19, 769, 775, 779, 801, 805, 815, 1631, 1724, 1920);
                file.bytes[offset] = *rc::gen::arbitrary<uint8_t>();
            }
            std::optional<VideoInfo> info;
            try {
                info = describeDpx(file.bytes);
            } catch (const DataError&) {
                continue;
            }
            RC_ASSERT(decodeDpx(file.bytes).size() == layoutSize(info->layout, info->width, info->height));
        }
    }));
}

TEST(DpxBadInput, FormatsThatDoNotFitGetASuggestion) {
    for (const auto& [layout, suggestion] : std::map<std::string, std::string>{{"yuv420p", "yuv422p"},
                                                                               {"yuv440p12", "yuv444p12le"},
                                                                               {"yuv411p", "yuv422p"},
                                                                               {"gbrp9", "gbrp10le"},
                                                                               {"gray14", "gray16le"},
                                                                               {"ya8", "gbrap"}}) {
        const VideoInfo stream = dpxStream(layout, 8, 8);
        EXPECT_THAT([&] { Encoder(device(), stream).flush(); },
                    ThrowsMessage<UsageError>(HasSubstr("--pix-fmt " + suggestion + " ")));
    }
    EXPECT_THAT([] { Encoder(device(), dpxStream("yuv422p", 7, 8)).flush(); },
                ThrowsMessage<UsageError>(HasSubstr("odd width; --pix-fmt yuv444p ")));
    EXPECT_THROW(Encoder(device(), dpxStream("gray", 8, 8), {{{"packing", "tight"}}}), UsageError);
}

}  // namespace
}  // namespace vulcine::test
