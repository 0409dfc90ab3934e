// Every kind of picture file comes back, and its samples are in the video and not beside it.

#include <bit>

#include <fmt/core.h>
#include <rapidcheck.h>

#include "archive/folders.hpp"
#include "archive/samples.hpp"
#include "gpu/transfer.hpp"
#include "tiff/files.hpp"

namespace vulcine::test {
namespace {

/// The bits of a file that are set and belong to no sample.
uint64_t paddingBitsOf(const archive::Unpacked& unpacked) {
    if (!unpacked.padding) return 0;
    uint64_t count = 0;
    for (const uint8_t byte : gpu::download(device().context(), unpacked.padding))
        count += std::popcount(byte);
    return count;
}

TEST(ArchivePictures, OnlyPaddingDiffersFromThePackedSamples) {
    EXPECT_TRUE(rc::check([] {
        DpxSpec spec{.descriptor = *rc::gen::element<uint8_t>(6, 50, 51, 100)};
        spec.depth = *rc::gen::element<uint32_t>(10, 10, 12, 16, 32);
        spec.packing = *rc::gen::inRange<uint16_t>(0, 3);
        spec.bigEndian = *rc::gen::arbitrary<bool>();
        spec.width = *rc::gen::inRange<uint32_t>(1, 200) * (spec.descriptor == 100 ? 2 : 1);
        spec.height = *rc::gen::inRange<uint32_t>(1, 9);
        spec.alignRows = *rc::gen::arbitrary<bool>();
        spec.linePadding = spec.alignRows ? *rc::gen::element<uint32_t>(0, 0, 3) : 0;
        const DpxFile file(spec);
        // Unaligned rows cannot be told from aligned ones that take as many words.
        RC_PRE(decodeDpx(file.bytes) == file.picture);
        const archive::PictureFile picture = archive::splitPicture("dpx", file.bytes);
        const archive::Unpacked unpacked = archive::unpackPicture(device(), picture, toBytes(file.bytes));
        const uint64_t samples = file.picture.size() / file.format.bytesPerSample();
        RC_ASSERT(paddingBitsOf(unpacked) == 8 * picture.layout.size - samples * spec.depth);
    }));
}

TEST(ArchivePictures, ComparisonSeesOneWrongBitAnywhere) {
    const DpxFile file({.width = 67, .height = 41});
    const archive::PictureFile picture = archive::splitPicture("dpx", file.bytes);
    const archive::Unpacked source = archive::unpackPicture(device(), picture, toBytes(file.bytes));
    EXPECT_TRUE(archive::packsTo(device(), source.frame, picture.layout, source.packed));
    for (const size_t byte : {size_t{0}, file.picture.size() / 4 * 2, file.picture.size() - 2}) {
        Data wrong = file.picture;
        wrong[byte] ^= 1;
        const Frame frame = upload(device(), toBytes(wrong), 67, 41, "gbrp10le");
        EXPECT_FALSE(archive::packsTo(device(), frame, picture.layout, source.packed)) << byte;
    }
}

TEST(ArchivePictures, RefusesLayoutsThatReachOutside) {
    const DpxFile file;
    const archive::PictureFile picture = archive::splitPicture("dpx", file.bytes);
    const Frame frame = archive::unpackPicture(device(), picture, toBytes(file.bytes)).frame;
    const std::vector<std::function<void(Packing&)>> changes{
        [](Packing& layout) { --layout.size; },
        [](Packing& layout) { layout.elements[0].offset = UINT64_MAX; },
        [](Packing& layout) { layout.elements[0].stride = uint64_t{1} << 62; },
        [](Packing& layout) {
            layout.elements[0].slots = {0, 1, 3};
        },
        [](Packing& layout) {
            layout.elements[0].slots = {0, 0, 0};
        },
        [](Packing& layout) { layout.elements[0].slots.clear(); },
        [](Packing& layout) { layout.storage.pitch = 0; },
    };
    for (const auto& change : changes) {
        Packing layout = picture.layout;
        change(layout);
        EXPECT_THROW(archive::packPicture(device(), frame, layout), DataError);
    }
}

TEST_F(Archive, RestoresTheCorpus) {
    const auto files = corpus("dpx");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (size_t i = 0; i < files.size(); ++i) {
        put(fs::path("scan") / std::to_string(i) / files[i].path.filename(), readFile(files[i].path));
    }
    EXPECT_TRUE(comesBack());
    EXPECT_EQ(verify("scan.mkv").frames, files.size());
}

TEST_F(Archive, RestoresEveryVendorCase) {
    const auto withTail = [](DpxFile file) {
        file.bytes.insert(file.bytes.end(), 333, 0x5a);
        return file;
    };
    std::vector<DpxFile> files{
        withTail(DpxFile({.descriptor = 6, .alignRows = false}).setText(160, "Lasergraphics Inc.")),
        DpxFile({.descriptor = 51, .alignRows = false}).setText(160, "DIAMANT-Film"),
        DpxFile({.descriptor = 6, .packing = 2, .alignRows = false}).setText(1556, "Scanity"),
        DpxFile({.depth = 8, .width = 13, .alignRows = false}),
        DpxFile({.depth = 12, .packing = 0, .alignRows = false}),
        DpxFile({.packing = 0, .bigEndian = false}),
        DpxFile({.descriptor = 6, .depth = 16}).set(804, 3, 2),
        DpxFile({.linePadding = 6}),
        DpxFile().set(812, UINT32_MAX),
        DpxFile().setText(8, "v1.0").set(660, 0),
        DpxFile().set(8, 0).set(808, 0).set(16, 5),
        DpxFile().set(808, 4096),
        DpxFile().setFloat(1724, 24).setFloat(1940, 25),
        withTail(DpxFile().set(770, 2, 2)),
        DpxFile({.descriptor = 100}),
        DpxFile({.descriptor = 100}).set(772, 13),
        DpxFile({.descriptor = 52, .width = 1, .height = 1}),
    };
    for (uint32_t orientation = 1; orientation < 8; ++orientation)
        files.push_back(DpxFile().set(768, orientation, 2));
    for (size_t i = 0; i < files.size(); ++i) put(fmt::format("scan/{}/f.dpx", i), files[i].bytes);
    EXPECT_TRUE(comesBack());
    EXPECT_EQ(verify("scan.mkv").frames, files.size());
}

TEST_F(Archive, RestoresAReelWhoseHeadersAndPackingChange) {
    put("scan/1.dpx", DpxFile({.headerSize = 8192}).bytes);
    put("scan/2.dpx", DpxFile({.packing = 2, .bigEndian = false}).bytes);
    put("scan/3.dpx", DpxFile({.packing = 0, .headerSize = 1664}).bytes);
    EXPECT_TRUE(comesBack());
    EXPECT_EQ(verify("scan.mkv").videos.size(), 1);
}

TEST_F(Archive, RestoresFloatsAndSaysThatTheyNeedVersion4) {
    putScans("scan/rgb", 2, {.depth = 32});
    putScans("scan/rgba", 2, {.descriptor = 51, .depth = 32, .bigEndian = false});
    putScans("scan/grey", 2, {.descriptor = 6, .depth = 32});
    for (const char* name : {"scan/1.tif", "scan/2.tif"}) put(name, TiffFile({.depth = 32}).bytes);
    EXPECT_TRUE(comesBack());
    EXPECT_THAT(store("scan", "scan.mkv").notes, testing::Contains(HasSubstr("version 4")));
    EXPECT_EQ(verify("scan.mkv").frames, 8);
}

TEST_F(Archive, RestoresTiff) {
    const std::vector<TiffSpec> specs{{3, 16}, {3, 16, true}, {1, 8}, {2, 16}, {4, 8}, {3, 8, false, true}};
    for (size_t i = 0; i < specs.size(); ++i) {
        for (const char* name : {"1.tif", "2.TIF"})
            put(fmt::format("scan/{}/{}", i, name), TiffFile(specs[i]).bytes);
    }
    EXPECT_TRUE(comesBack());
    EXPECT_EQ(verify("scan.mkv").frames, 2 * specs.size());
}

TEST_F(Archive, KeepsVerbatimTheTiffThatItCannotCode) {
    putScans("scan", 2);
    makeClip(2, "-compression_algo lzw scan/lzw%d.tif");
    for (const char* name : {"scan/s1.tif", "scan/s2.tif"}) put(name, TiffFile({.scattered = true}).bytes);
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv"), 0,
                      {"lzw1.tif is stored verbatim", "s1.tif is stored verbatim"}));
    EXPECT_TRUE(comesBack());
}

TEST_F(Archive, PlaysAsTheScansDo) {
    makeScans(3);
    put("scans/sound.wav", makeWav());
    makeClip(3, "-c:v ffv1 scans/proxy.mkv");
    ASSERT_TRUE(ended(vulcine("archive scans a.mkv --fps 24000/1001"), 0));
    for (const std::string& program : ffmpegs()) {
        EXPECT_TRUE(
            sameBytes(ffmpeg(program, words("-i a.mkv -an -f rawvideo -")), pixels("scans/r_%04d.dpx")))
            << program;
    }
    EXPECT_TRUE(sameBytes(sound("a.mkv"), sound("scans/sound.wav")));
    EXPECT_THAT(entries("a.mkv", "stream=avg_frame_rate"), HasSubstr("24000/1001"));
    ASSERT_TRUE(ended(vulcine("convert a.mkv out/%04d.dpx --no-fallback"), 0));
    EXPECT_THAT(listing("out"), ElementsAre("0010.dpx", "0011.dpx", "0012.dpx", "audio.wav"));
}

TEST_F(Archive, PassesMediaConch) {
    if (run({"mediaconch", "--version"}).status != 0) GTEST_SKIP() << "MediaConch is not installed";
    makeScans(2);
    put("scans/sound.wav", makeWav());
    store("scans", "a.mkv");
    EXPECT_THAT(run({"mediaconch", "--force", "a.mkv"}).out, testing::StartsWith("pass!"));
}

TEST_F(Archive, WorksWithinLittleDeviceMemory) {
    putScans("scan", 60, {.width = 256, .height = 128});
    ASSERT_TRUE(ended(vulcine("archive scan a.mkv --gpu-memory 12M"), 0));
    ASSERT_TRUE(ended(vulcine("restore a.mkv back --gpu-memory 12M"), 0));
    EXPECT_EQ(treeOf("back"), treeOf("scan"));
}

}  // namespace
}  // namespace vulcine::test
