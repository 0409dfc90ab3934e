// ProRes through the command line.

#include <algorithm>

#include "cli/program.hpp"
#include "prores/helpers.hpp"

namespace vulcine::test::prores {
namespace {

class ProResCli : public Cli {
protected:
    static rdd36::Header headerIn(const fs::path& file) { return rdd36::parse(framesIn(file).at(0)).header; }

    /// Flips bits in one byte of a frame of `in.mov`.
    static void spoil(const Data& frame, size_t offset, uint8_t bits) {
        Data movie = readFile("in.mov");
        const size_t start =
            std::search(movie.begin(), movie.end(), frame.begin(), frame.end()) - movie.begin();
        movie.at(start + offset) ^= bits;
        writeFile("in.mov", movie);
    }

    /// The `size` bytes that lie `skip` after the last occurrence of an atom's name.
    static Data atomBytes(const fs::path& file, const std::string& name, ptrdiff_t skip, ptrdiff_t size) {
        const Data movie = readFile(file);
        const auto atom = std::find_end(movie.begin(), movie.end(), name.begin(), name.end());
        return movie.end() - atom >= 4 + skip + size ? Data(atom + 4 + skip, atom + 4 + skip + size) : Data{};
    }
};

TEST_F(ProResCli, MakesAProxyWithSoundAndTimecode) {
    makeClipWithSound("-c:v ffv1 -c:a pcm_s24le -timecode 10:00:00:05 in.mkv");
    ASSERT_TRUE(ended(vulcine("convert in.mkv out.mov --profile proxy --size 32x24 --no-fallback"), 0));
    EXPECT_EQ(entries("out.mov", "stream=codec_tag_string,width,height,nb_frames:stream_tags=timecode"),
              "apco,32,24,25,10:00:00:05");
    EXPECT_TRUE(sameBytes(sound("out.mov"), sound("in.mkv")));
}

TEST_F(ProResCli, ConvertsRgbToWhatEachProfileTakes) {
    makeClip(1, "-pix_fmt gbrp10le -c:v ffv1 in.mkv");
    for (const Profile& profile : profiles()) {
        ASSERT_TRUE(ended(vulcine({"convert", "in.mkv", "out.mov", "-y", "--profile", profile.name}), 0,
                          {"to " + profile.layout}));
        EXPECT_EQ(atomBytes("out.mov", "stsd", 12, 4), Data(profile.fourcc.begin(), profile.fourcc.end()));
        EXPECT_EQ(atomBytes("out.mov", "icpf", 12, 1),
                  Data{static_cast<uint8_t>(profile.fullChroma() ? 0xC0 : 0x80)});
    }
}

TEST_F(ProResCli, RefusesWhatAProfileDoesNotHold) {
    makeClip(1, "-pix_fmt yuv422p10le -c:v ffv1 in.mkv");
    EXPECT_TRUE(ended(vulcine("convert in.mkv out.mov --profile hq --pix-fmt yuv444p10le"), 2, {"4:2:2"}));
    EXPECT_TRUE(ended(vulcine("convert in.mkv out.mov --profile 4444 --pix-fmt yuv422p10le"), 2, {"4:4:4"}));
    EXPECT_TRUE(ended(vulcine("convert in.mkv out.mov --pix-fmt yuvj422p"), 2, {"limited-range"}));
    EXPECT_TRUE(ended(vulcine("convert in.mkv out.mkv --profile hq"), 2, {"belongs to the codec", "prores"}));
    EXPECT_TRUE(ended(vulcine("convert in.mkv out.mov --profile best"), 2, {"4444xq"}));
    EXPECT_THAT(listing(), ElementsAre("in.mkv"));
}

TEST_F(ProResCli, BringsFullRangeIntoLimited) {
    writeFile("in.raw", Data(layoutSize("yuvj422p", 16, 16), 255));
    ASSERT_TRUE(ended(vulcine("convert in.raw out.mov --input-size 16x16 --input-pix-fmt yuvj422p"), 0,
                      {"to limited range"}));
    EXPECT_EQ(decoded(framesIn("out.mov").at(0)).at(0, 0, 0), 940);
}

TEST_F(ProResCli, KeepsAlphaOrSaysThatItIsDropped) {
    const Image source(64, 48, "gbrap16le", Content::Noise);
    writeFile("in.raw", source.bytes());
    ASSERT_TRUE(ended(vulcine("convert in.raw out.mov --input-size 64x48 --input-pix-fmt gbrap16le"), 0));
    EXPECT_EQ(decoded(framesIn("out.mov").at(0)).alpha(16), source.alpha(16));
    EXPECT_TRUE(ended(vulcine("convert out.mov opaque.mov --profile hq"), 0, {"drops their alpha"}));
}

// Apple's files have a depth of 32 there if they have alpha.
TEST_F(ProResCli, DeclaresAlphaInTheSampleDescription) {
    for (const auto& [layout, depth] : {std::pair{"yuva444p16le", 32}, {"yuv444p12le", 24}}) {
        writeFile("in.raw", Image(16, 16, layout, Content::Scene).bytes());
        ASSERT_TRUE(ended(
            vulcine(words("convert in.raw out.mov -y --profile 4444 --input-size 16x16 --input-pix-fmt") +
                    Words{layout}),
            0));
        EXPECT_THAT(atomBytes("out.mov", "stsd", 90, 2), ElementsAre(0, depth));
    }
}

TEST_F(ProResCli, GivesRgbTheMatrixOfItsSizeOrTags) {
    struct Case {
        const char* source;
        const char* options;
        uint32_t matrix;
        double red;  ///< Its share of luma.
    };
    for (const auto& [source, options, matrix, red] :
         {Case{"s=64x16", "", 6, 0.299}, Case{"s=1280x16", "", 1, 0.2126},
          Case{"s=1280x16", " --size 640x16", 6, 0.299},
          Case{"s=64x16 -color_primaries bt2020", "", 9, 0.2627}}) {
        SCOPED_TRACE(fmt::format("{}{}", source, options));
        ff(fmt::format("-f lavfi -i color=red:d=0.04:{} -vf format=gbrp,lutrgb=255:0:0 -c:v ffv1 in.mkv",
                       source));
        ASSERT_TRUE(ended(vulcine(words(fmt::format("convert in.mkv out.mov -y{}", options))), 0));
        const Data frame = framesIn("out.mov").at(0);
        EXPECT_NEAR(decoded(frame).at(0, 8, 8), 64 + 876 * red, 1);
        EXPECT_EQ(rdd36::parse(frame).header.color[2], matrix);
        EXPECT_THAT(atomBytes("out.mov", "nclc", 4, 2), ElementsAre(0, matrix));
    }
}

TEST_F(ProResCli, TagsAgreeInFrameHeaderAndContainer) {
    for (const auto& [order, mode] : {std::pair{"progressive", 0U}, {"tt", 1}, {"bb", 2}}) {
        makeClip(1,
                 fmt::format("-vf setfield={} -field_order {} -color_primaries bt2020 -color_trc smpte2084 "
                             "-colorspace bt2020nc -pix_fmt yuv422p10le -c:v ffv1 in.mkv",
                             mode == 0   ? "prog"
                             : mode == 1 ? "tff"
                                         : "bff",
                             order));
        ASSERT_TRUE(ended(vulcine("convert in.mkv out.mov -y"), 0));
        const rdd36::Header header = headerIn("out.mov");
        EXPECT_THAT(header.color, ElementsAre(9, 16, 9));
        EXPECT_THAT(atomBytes("out.mov", "nclc", 0, 6), ElementsAre(0, 9, 0, 16, 0, 9));
        EXPECT_EQ(header.interlaceMode, mode);
        // The count of fields, then a code that has the top one first if it is 1 or 9.
        const Data fields = atomBytes("out.mov", "fiel", 0, 2);
        EXPECT_EQ(fields.at(0), mode == 0 ? 1 : 2);
        EXPECT_EQ(fields.at(1) % 8, mode == 2 ? 6 : mode);
    }
}

TEST_F(ProResCli, NotesAtomsThatAreNotCarriedOver) {
    makeClip(1, "-c:v prores_ks -movflags write_gama -mov_gamma 2.2 in.mov");
    EXPECT_TRUE(ended(vulcine("convert in.mov out.mov"), 0, {"gama atom is not carried over"}));
    EXPECT_THAT(vulcine("convert out.mov again.mov").err, Not(HasSubstr("carried over")));
    for (const CorpusFile& file : corpus("prores")) {
        if (file.path.filename() != "prores4444_with_transparency.mov") continue;
        EXPECT_TRUE(ended(vulcine({"convert", file.path, "out.raw"}), 0, {"clean aperture of 1888x1062"}));
    }
}

TEST_F(ProResCli, DecodesAtAReducedSize) {
    makeClip(1, "-c:v prores_ks -pix_fmt yuv422p10le in.mov");
    ASSERT_TRUE(ended(vulcine("convert in.mov out.raw --reduce 4"), 0, {"16x12"}));
    EXPECT_TRUE(sameBytes(readFile("out.raw"), decoded(framesIn("in.mov").at(0), "", 4).bytes()));
    EXPECT_TRUE(ended(vulcine("convert in.mov other.raw --reduce 3"), 2));
}

TEST_F(ProResCli, ReadsABareFrameAsAPicture) {
    const Data frame = rdd36::write(randomContents({50, 40}, 3, 1));
    writeFile("still.prores", frame);
    ASSERT_TRUE(ended(vulcine("convert still.prores out.raw --no-fallback"), 0));
    EXPECT_TRUE(sameBytes(readFile("out.raw"), decoded(frame).bytes()));
}

TEST_F(ProResCli, ReportsADamagedSliceAndConcealsItUnderSalvage) {
    makeClip(3, "-c:v prores_ks -pix_fmt yuv422p10le in.mov");
    ASSERT_TRUE(ended(vulcine("convert in.mov sound.raw"), 0));
    const Data second = framesIn("in.mov").at(1);
    spoil(second, rdd36::parse(second).pictures[0].slices.at(1).offset, 6 << 3);

    const Words report{"frame 1", "slice 1", "x 0, y 16"};
    EXPECT_TRUE(ended(vulcine("convert in.mov out.raw"), 1, report));
    EXPECT_FALSE(fs::exists("out.raw"));
    ASSERT_TRUE(ended(vulcine("convert in.mov out.raw --salvage"), 1, report));
    for (const size_t i : {0, 1, 2})
        EXPECT_EQ(part(readFile("out.raw"), i, 1, 3) == part(readFile("sound.raw"), i, 1, 3), i != 1);
}

TEST_F(ProResCli, AWrongSizeInTheFirstFrameHarmsNoOther) {
    makeClip(3, "-c:v prores_ks -pix_fmt yuv422p10le in.mov");
    ASSERT_TRUE(ended(vulcine("convert in.mov sound.raw"), 0));
    spoil(framesIn("in.mov").at(0), 17, 16);
    ASSERT_TRUE(ended(vulcine("convert in.mov out.raw --salvage"), 1, {"frame 0"}));
    EXPECT_TRUE(sameBytes(part(readFile("out.raw"), 1, 2, 3), part(readFile("sound.raw"), 1, 2, 3)));
}

TEST_F(ProResCli, ReportsACutFile) {
    makeClip(3, "-c:v prores_ks -pix_fmt yuv422p10le -movflags faststart in.mov");
    fs::resize_file("in.mov", fs::file_size("in.mov") - 100);
    EXPECT_TRUE(ended(vulcine("convert in.mov out.raw"), 1, {"frame 2"}));
}

TEST_F(ProResCli, BenchTimesAndChecksBothDirections) {
    const Outcome outcome = vulcine("bench --codec prores --size 64x48 --seconds 0 --json");
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_EQ(jsonAt(outcome.out, "/video/codec"), "prores");
    EXPECT_EQ(jsonAt(outcome.out, "/measurements/2/job"), "encode");
    EXPECT_GT(std::stod(jsonAt(outcome.out, "/measurements/2/psnr")), 40);
}

}  // namespace
}  // namespace vulcine::test::prores
