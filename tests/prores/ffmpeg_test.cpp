// Both directions against FFmpeg, quality against its prores_ks, and the corpus.

#include <algorithm>

#include "cli/program.hpp"
#include "prores/helpers.hpp"

namespace vulcine::test::prores {
namespace {

/// A picture's bytes, and its layout of 10 to 16 bits.
using Stored = std::pair<const Data&, std::string>;

/// FFmpeg's transform is coarser than ours, it keeps 12 bits clear of the ends too, and it truncates alpha.
/// This works on the bytes because the corpus is large.
testing::AssertionResult agrees(uint32_t width, uint32_t height, const Stored& ours, const Stored& theirs) {
    if (ours.first.size() != theirs.first.size() ||
        ours.first.size() % layoutSize(ours.second, width, height) != 0)
        return testing::AssertionFailure() << ours.first.size() << " bytes, and " << theirs.first.size();
    const PixelFormat format = pixelFormatOf(theirs.second);
    const int peak = (1 << format.depth) - 1;
    const int scale = 1 << (pixelFormatOf(ours.second).depth - format.depth);
    const size_t count = layoutSize(ours.second, width, height) / 2;
    const size_t colors = count - (format.alpha ? size_t{width} * height : 0);
    const auto sampleOf = [](const Data& data, size_t i) { return data[2 * i] | data[2 * i + 1] << 8; };
    for (size_t start = 0; start < ours.first.size() / 2; start += count) {
        for (size_t i = start; i < start + count; ++i) {
            const int margin = i - start < colors ? 4 : 0;
            const int tolerance = margin != 0 && format.depth == 12 ? 2 : 1;
            const int our = std::clamp(sampleOf(ours.first, i), margin * scale, (peak - margin) * scale);
            const int their = std::clamp(sampleOf(theirs.first, i), margin, peak - margin) * scale;
            if (std::abs(our - their) > tolerance * scale)
                return testing::AssertionFailure()
                       << "sample " << i << " is " << our << " instead of " << their;
        }
    }
    return testing::AssertionSuccess();
}

struct Case {
    size_t profile;
    uint32_t width;
    uint32_t height;
    FieldOrder order = FieldOrder::Progressive;
    uint32_t alphaBits = 0;

    const Profile& kind() const { return profiles().at(profile); }
    std::string layout(int depth) const {
        return fmt::format("yuv{}{}p{}le", alphaBits != 0 ? "a" : "", kind().fullChroma() ? 444 : 422, depth);
    }
    std::string theirLayout() const { return layout(kind().fullChroma() ? 12 : 10); }
    std::string text() const { return fmt::format("{} {}x{} {}", kind().name, width, height, layout(10)); }
};

const std::vector<Case> cases{{0, 235, 43},
                              {1, 64, 70, FieldOrder::TopFirst},
                              {2, 130, 47, FieldOrder::BottomFirst},
                              {3, 2, 2},
                              {3, 1, 1},
                              {4, 17, 33},
                              {4, 150, 38, FieldOrder::TopFirst, 16},
                              {5, 141, 21, FieldOrder::Progressive, 16},
                              {5, 48, 36, FieldOrder::BottomFirst}};

class Ffmpeg : public Cli {
protected:
    static void SetUpTestSuite() {
        if (ffmpegs().size() == 1) fmt::print("[  SKIPPED ] FFmpeg 9: VULCINE_TEST_FFMPEG is not set\n");
    }

    static std::string rawInput(const Image& image, const std::string& name) {
        writeFile(name, image.bytes());
        return fmt::format(" -f rawvideo -s {}x{} -pix_fmt {} -i {} ", image.width, image.height,
                           image.layout, name);
    }

    /// The first picture of each input, in one run. An input is its options and `-i NAME`.
    static std::vector<Data> decodeEach(const std::string& program, const Words& inputs) {
        std::string arguments;
        for (const std::string& input : inputs) arguments += input + " ";
        for (size_t i = 0; i < inputs.size(); ++i)
            arguments += fmt::format("-map {0}:v -frames:v 1 -f rawvideo out{0}.raw ", i);
        ffmpeg(program, words(arguments));
        std::vector<Data> pictures;
        for (size_t i = 0; i < inputs.size(); ++i) pictures.push_back(readFile(fmt::format("out{}.raw", i)));
        return pictures;
    }

    static std::string frameInput(const Data& frame, const std::string& fourcc, size_t number) {
        writeFile(fmt::format("{}.prores", number), frame);
        return fmt::format("-f image2 -c:v prores -tag:v {} -i {}.prores", fourcc, number);
    }

    static void expectAgreement(const std::string& program, const std::vector<Case>& kinds,
                                const std::vector<Data>& frames) {
        Words inputs;
        for (size_t i = 0; i < kinds.size(); ++i)
            inputs.push_back(frameInput(frames.at(i), kinds[i].kind().fourcc, i));
        const std::vector<Data> theirs = decodeEach(program, inputs);
        for (size_t i = 0; i < kinds.size(); ++i) {
            const Case& kind = kinds[i];
            const Image ours = decoded(frames[i], kind.kind().fourcc);
            EXPECT_TRUE(
                agrees(kind.width, kind.height, {ours.bytes(), ours.layout}, {theirs[i], kind.theirLayout()}))
                << program << ": " << kind.text();
        }
    }

    static Data encodeWithKs(const Image& image, size_t profile, const std::string& options = "") {
        return ffmpeg(ffmpegs().back(),
                      words(rawInput(image, "in.raw") +
                            fmt::format("-c:v prores_ks -profile:v {} {} -f rawvideo -", profile, options)));
    }
};

TEST_F(Ffmpeg, DecodesOurFramesAsWeDo) {
    std::vector<Data> frames;
    for (const Case& kind : cases) {
        const std::string layout = kind.alphaBits != 0 ? kind.layout(16) : kind.kind().layout;
        frames.push_back(
            encoded({kind.width, kind.height, layout, Content::Scene}, kind.kind().name, kind.order));
    }
    for (const std::string& program : ffmpegs()) expectAgreement(program, cases, frames);
}

TEST_F(Ffmpeg, WeDecodeItsFramesAsItDoes) {
    for (const std::string& program : ffmpegs()) {
        for (const std::string encoder : {"prores_ks", "prores_aw"}) {
            SCOPED_TRACE(encoder);
            std::vector<Case> kinds = cases;
            kinds.push_back({4, 100, 40, FieldOrder::Progressive, encoder == "prores_ks" ? 8U : 16U});
            // At this height prores_ks writes a row of slices too many, and FFmpeg cannot read prores_aw's.
            if (encoder == "prores_ks") kinds.push_back({3, 64, 33, FieldOrder::TopFirst});
            if (encoder == "prores_aw")
                std::erase_if(kinds, [](const Case& kind) { return kind.width % 2 != 0; });
            std::string inputs;
            std::string outputs;
            for (size_t i = 0; i < kinds.size(); ++i) {
                const Case& kind = kinds[i];
                inputs += rawInput({kind.width, kind.height, kind.layout(10), Content::Scene},
                                   fmt::format("in{}.raw", i));
                outputs += fmt::format(" -map {} -c:v {} -profile:v {}", i, encoder, kind.profile);
                if (encoder == "prores_ks")
                    outputs += fmt::format(" -alpha_bits {} -mbs_per_slice {}", kind.alphaBits, 8 >> i % 4);
                if (kind.order != FieldOrder::Progressive) {
                    outputs += " -flags +ildct -vf setfield=";
                    outputs += kind.order == FieldOrder::TopFirst ? "tff" : "bff";
                }
                outputs += fmt::format(" -f rawvideo {}.prores", i);
            }
            ffmpeg(program, words(inputs + outputs));
            std::vector<Data> frames;
            for (size_t i = 0; i < kinds.size(); ++i) frames.push_back(readFile(fmt::format("{}.prores", i)));
            expectAgreement(program, kinds, frames);
        }
    }
}

TEST_F(Ffmpeg, WeReadItsMovMxfAndMatroska) {
    for (const std::string& program : ffmpegs()) {
        ffmpeg(program,
               words("-f lavfi -i testsrc2=s=96x64:d=0.08,format=yuv422p10le,setfield=tff -flags +ildct "
                     "-c:v prores_ks -profile:v 1 in.mov"));
        ffmpeg(program, words("-i in.mov -c copy -r 25 in.mxf -c copy in.mkv"));
        const Data theirs = ffmpeg(program, words("-i in.mov -f rawvideo -"));
        for (const std::string name : {"in.mov", "in.mxf", "in.mkv"}) {
            SCOPED_TRACE(name);
            const Outcome outcome = vulcine({"convert", name, "out.raw", "-y", "--no-fallback"});
            ASSERT_TRUE(ended(outcome, 0));
            EXPECT_TRUE(agrees(96, 64, {readFile("out.raw"), "yuv422p10le"}, {theirs, "yuv422p10le"}));
            EXPECT_EQ(jsonAt(vulcine({"probe", name, "--json"}).out, "/video/details/profile"), "422 LT");
        }
    }
}

TEST_F(Ffmpeg, ReadsOurMovAndMatroska) {
    makeClip(1, "-pix_fmt yuva444p10le -c:v ffv1 in.mkv");
    for (const std::string name : {"out.mov", "out.mkv"})
        ASSERT_TRUE(
            ended(vulcine({"convert", "in.mkv", name, "--codec", "prores", "--profile", "4444xq"}), 0));
    ASSERT_TRUE(ended(vulcine("convert out.mkv ours.raw"), 0));
    for (const std::string& program : ffmpegs()) {
        for (const Data& theirs : decodeEach(program, {"-i out.mov", "-i out.mkv"}))
            EXPECT_TRUE(agrees(64, 48, {readFile("ours.raw"), "yuva444p16le"}, {theirs, "yuva444p12le"}));
    }
}

TEST_F(Ffmpeg, OurPsnrIsAtLeastThatOfProresKs) {
    for (size_t number = 0; number < profiles().size(); ++number) {
        const Profile& profile = profiles()[number];
        const std::string layout = profile.fullChroma() ? "yuv444p10le" : "yuv422p10le";
        for (const Image& source :
             {landscape(256, 128, layout, 0.02), Image(256, 128, layout, Content::Scene)}) {
            const Data ours = encoded(source, profile.name);
            // It stays a little under its allowance, so it gets more.
            const size_t bitsInMacroblock = 8 * ours.size() / (16 * 8);
            const Data theirs =
                encodeWithKs(source, number, fmt::format("-bits_per_mb {}", bitsInMacroblock * 104 / 100));
            EXPECT_GE(theirs.size(), ours.size() * 99 / 100) << profile.name;
            EXPECT_GE(psnr(decoded(ours), source), psnr(decoded(theirs), source)) << profile.name;
        }
    }
}

TEST_F(Ffmpeg, TenGenerationsLoseNoMoreThanWithProresKs) {
    for (const size_t number : {0, 3}) {
        const Image source = landscape(256, 128, "yuv422p10le", 0.01);
        const std::string& name = profiles()[number].name;
        const Data first = encoded(source, name);
        const std::string rate = fmt::format("-bits_per_mb {}", 8 * first.size() / (16 * 8));
        Image ours = decoded(first);
        Image theirs = decoded(encodeWithKs(source, number, rate));
        const double lead = psnr(ours, source) - psnr(theirs, source);
        for (int generation = 2; generation <= 10; ++generation) {
            ours = decoded(encoded(ours, name));
            theirs = decoded(encodeWithKs(theirs, number, rate));
        }
        EXPECT_GE(psnr(ours, source) - psnr(theirs, source), lead - 0.01) << name;
    }
}

TEST_F(Ffmpeg, AgreesOnTheCorpus) {
    const std::vector<CorpusFile> files = corpus("prores");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (const CorpusFile& file : files) {
        SCOPED_TRACE(file.path);
        ASSERT_TRUE(ended(vulcine({"convert", file.path, "ours.raw", "-y", "--no-fallback"}), 0));
        const Data ours = readFile("ours.raw");
        const std::string layout =
            file.exercises.find("16-bit alpha") != std::string::npos ? "yuva444p16le" : file.layout;
        Words input{"-i", file.path};
        if (file.path.extension() == ".prores") input = words("-f image2 -c:v prores") + input;
        if (ffmpegs().size() > 1) input = Words{"-apply_cropping", "0"} + input;
        const Data theirs =
            ffmpeg(ffmpegs().back(), input + words("-map 0:v:0 -fps_mode passthrough -f rawvideo -"));
        EXPECT_EQ(ours.size(), file.frames * layoutSize(layout, file.width, file.height));
        EXPECT_TRUE(agrees(file.width, file.height, {ours, layout}, {theirs, file.layout}));
    }
}

// This shows that the parser which judges our frames is no stricter than Apple's encoder.
TEST_F(Ffmpeg, TheStrictParserTakesApplesFrames) {
    const std::vector<CorpusFile> files = corpus("prores");
    if (files.empty()) GTEST_SKIP() << "VULCINE_TEST_CORPUS is not set";
    for (const CorpusFile& file : files) {
        if (file.exercises.find("apl0") == std::string::npos) continue;
        EXPECT_NO_THROW(rdd36::parse(framesIn(file.path).at(0))) << file.path;
    }
}

}  // namespace
}  // namespace vulcine::test::prores
