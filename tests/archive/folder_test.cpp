// What a folder may hold beside its frames, and what stops the job.

#include <sys/stat.h>

#include "archive/folders.hpp"
#include "tiff/files.hpp"

namespace vulcine::test {
namespace {

using testing::ThrowsMessage;

TEST_F(Archive, RestoresSound) {
    const std::vector<std::pair<WavSpec, std::string>> sounds{
        {{16}, "flac"},
        {{24, 6, 96000, 9000, false, false, true}, "flac"},
        {{24, 1, 44100, 4097, false, true}, "flac"},
        {{16, 2, 48000, 3}, "pcm_s16le"},
        {{8, 1, 8000, 333}, "pcm_u8"},
        {{24, 12}, "pcm_s24le"},
        {{32}, "pcm_s32le"},
        {{32, 2, 48000, 5000, true}, "pcm_f32le"},
        {{64, 1, 48000, 5000, true}, "pcm_f64le"},
    };
    putScans("scan", 2);
    for (size_t i = 0; i < sounds.size(); ++i)
        put("scan/" + std::to_string(i) + ".wav", makeWav(sounds[i].first));
    EXPECT_TRUE(comesBack());
    for (size_t i = 0; i < sounds.size(); ++i) {
        EXPECT_THAT(entries("scan.mkv", "stream=codec_name", "a:" + std::to_string(i)),
                    HasSubstr(sounds[i].second));
    }
}

TEST_F(Archive, RestoresSidecarsFoldersLinksAndOddNames) {
    putScans("scan/reel 1/é", 2);
    put("scan/reel 1/é/._f_0001.dpx", "resource fork");
    put("scan/chart.tif", TiffFile().bytes);
    put("scan/big.bin", Data(3 << 20, 7));
    for (const char* name : {"-", ".DS_Store", "a\nb", "back\\slash", "latin\xe9", "%d", " ", "..."}) {
        put(fs::path("scan") / name, name);
    }
    fs::create_directories("scan/empty/within");
    fs::create_symlink("reel 1", "scan/latest");
    ff("-f lavfi -i anoisesrc=d=0.1 -c:a adpcm_ms scan/lossy.wav");
    EXPECT_TRUE(comesBack());

    ASSERT_TRUE(ended(vulcine("archive scan/ a.mkv --manifest a.md5"), 0));
    const Outcome checked = shell("cd back && md5sum --strict -c ../a.md5");
    EXPECT_EQ(checked.status, 0) << checked.err;
    EXPECT_EQ(std::ranges::count(checked.out, '\n'), 14);
    ASSERT_TRUE(ended(vulcine("verify a.mkv --manifest b.md5"), 0));
    EXPECT_EQ(readFile("a.md5"), readFile("b.md5"));
}

TEST_F(Archive, RestoresAnArchiveWithinAnArchive) {
    putScans("inner", 3, {.seed = 9});
    putScans("scan", 2);
    store("inner", "scan/inner.mkv");
    EXPECT_TRUE(comesBack());
}

TEST_F(Archive, TellsSequencesApart) {
    const Data frame = DpxFile().bytes;
    for (const char* name : {"r1_9.dpx", "r1_10.dpx", "r1_11.DPX", "r2_9.dpx", "r2_10.dpx", "r2_11.dpx",
                             "leader.dpx", "t_1_120005.dpx", "t_2_120010.dpx", "t_3_120015.dpx"}) {
        put(fs::path("scan") / name, frame);
    }
    putScans("scan/sub", 2, {.descriptor = 6, .width = 20});
    EXPECT_TRUE(comesBack());
    EXPECT_EQ(verify("scan.mkv").videos.size(), 5);
}

TEST_F(Archive, ReportsInJson) {
    putScans("scan", 2);
    put("scan/\"caf\xe9\"", "x");
    const Outcome outcome = vulcine("archive scan a.mkv --json");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_EQ(jsonAt(outcome.out, "/ok"), "true");
    EXPECT_EQ(jsonAt(outcome.out, "/checked_by"), "source bytes");
    EXPECT_EQ(jsonAt(outcome.out, "/archive/bytes"), std::to_string(fs::file_size("a.mkv")));
    EXPECT_EQ(jsonAt(outcome.out, "/archive/video/0/pix_fmt"), "gbrp10le");
    EXPECT_EQ(jsonAt(outcome.out, "/files/1/md5"), md5(readFile("scan/f_0002.dpx")));
    EXPECT_EQ(jsonAt(outcome.out, "/files/2/name_hex"), "22636166e922");
    EXPECT_EQ(jsonAt(vulcine("archive scan b.mkv --json --no-verify").out, "/checked_by"), "none");
    EXPECT_EQ(readFile("a.mkv"), readFile("b.mkv"));
}

TEST_F(Archive, StopsAtGapsAndEmptyFiles) {
    putScans("scan", 6);
    fs::remove("scan/f_0002.dpx");
    put("scan/f_0004.dpx", "");
    put("scan/f_5.dpx", DpxFile().bytes);
    put("scan/notes.txt", "");
    Data wav = makeWav();
    wav.resize(2000);
    put("scan/cut.wav", wav);
    const Words said{"f_0002.dpx: frame 1: the file is missing", "f_0004.dpx: frame 3: the file is empty",
                     "f_5.dpx: frame 4: it has the same number", "notes.txt: the file is empty",
                     "cut.wav: the file is cut short"};
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv --manifest a.md5"), 1, said));
    EXPECT_THAT(listing(), ElementsAre("scan"));

    EXPECT_TRUE(ended(vulcine("archive scan a.mkv --salvage --fps 25"), 1, said));
    EXPECT_EQ(faultsOf(restore("a.mkv", "back")), "");
    EXPECT_EQ(treeOf("back"), treeOf("scan"));
    EXPECT_THAT(words(entries("a.mkv", "packet=pts")), ElementsAre("0", "80", "160", "200"));
}

TEST_F(Archive, StopsAtOddFrames) {
    putScans("scan", 7);
    put("scan/f_0001.dpx", DpxFile({.width = 15}).bytes);
    put("scan/f_0003.dpx", DpxFile({.depth = 16}).bytes);
    put("scan/f_0005.dpx", "not a picture");
    const Words said{"f_0001.dpx: frame 0: the picture changes", "f_0003.dpx: frame 2",
                     "f_0005.dpx: frame 4: not a DPX"};
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv"), 1, said));
    EXPECT_THAT(listing(), ElementsAre("scan"));

    EXPECT_TRUE(ended(vulcine("archive scan a.mkv --salvage"), 1, said));
    EXPECT_EQ(restore("a.mkv", "back").frames, 4);
    EXPECT_EQ(treeOf("back"), treeOf("scan"));
    ASSERT_TRUE(ended(vulcine("restore a.mkv some --frames 2:4"), 0));
    EXPECT_THAT(listing("some"), ElementsAre("f_0003.dpx", "f_0004.dpx"));
}

TEST_F(Archive, StopsAtWhatWouldNotBeInTheArchive) {
    putScans("scan", 2);
    put("elsewhere.dpx", DpxFile().bytes);
    fs::create_symlink("../elsewhere.dpx", "scan/f_0003.dpx");
    ASSERT_EQ(mkfifo("scan/pipe", 0600), 0);
    const Words said{"f_0003.dpx: it is a link", "pipe: it is a pipe"};
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv"), 1, said));
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv --salvage"), 1, said));
    restore("a.mkv", "back");
    fs::remove("scan/pipe");
    EXPECT_EQ(treeOf("back"), treeOf("scan"));
}

TEST_F(Archive, FailsForAFolderThatIsStillChanging) {
    const std::vector<std::pair<std::function<void()>, std::string>> changes{
        {[] { put("scan/f_0004.dpx", DpxFile().bytes); }, "f_0004.dpx: it appeared"},
        {[] { put("scan/notes.txt", "longer"); }, "notes.txt: it changed"},
        {[] { fs::last_write_time("scan/f_0001.dpx", {}); }, "f_0001.dpx: it changed"},
        {[] { fs::remove("scan/f_0001.dpx"); }, "f_0001.dpx: it disappeared"},
    };
    for (const auto& change : changes) {
        fs::remove_all("scan");
        putScans("scan", 3);
        put("scan/notes.txt", "short");
        jobs::StoreOptions options;
        options.folder = "scan";
        options.archive = "a.mkv";
        options.salvage = true;
        const auto progress = [&](int64_t /*done*/, std::optional<int64_t> /*total*/) { change.first(); };
        EXPECT_THAT([&] { jobs::store(options, pendingDevice(), progress); },
                    ThrowsMessage<Error>(HasSubstr(change.second)));
        EXPECT_THAT(listing(), ElementsAre("scan"));
    }
}

TEST_F(Archive, LeavesItsSourceAndOlderOutputAlone) {
    putScans("scan", 2);
    put("a.mkv", "precious");
    const auto modified = fs::last_write_time("scan");
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv"), 1, {"-y overwrites"}));
    EXPECT_TRUE(ended(vulcine("archive scan b.mkv --manifest a.mkv"), 1, {"-y overwrites"}));
    EXPECT_TRUE(ended(vulcine("archive scan scan/new/a.mkv"), 2, {"within the folder"}));
    EXPECT_TRUE(ended(vulcine("archive scan b.mkv --manifest scan/a.md5"), 2, {"within the folder"}));
    EXPECT_TRUE(ended(vulcine("archive scan b.mkv --manifest ./b.mkv"), 2, {"another name"}));
    EXPECT_TRUE(ended(vulcine("archive scan b.mov"), 2, {".mkv"}));
    EXPECT_EQ(fs::file_size("a.mkv"), 8);
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv -y"), 0));
    EXPECT_EQ(fs::last_write_time("scan"), modified);
    EXPECT_THAT(listing(), ElementsAre("a.mkv", "scan"));
}

TEST_F(Archive, NeedsFrames) {
    put("scan/notes.txt", "no pictures");
    EXPECT_TRUE(ended(vulcine("archive scan a.mkv --salvage"), 1, {"holds no DPX or uncompressed TIFF"}));
    EXPECT_TRUE(ended(vulcine("archive missing a.mkv"), 1, {"missing: No such file"}));
}

}  // namespace
}  // namespace vulcine::test
