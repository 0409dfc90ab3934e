// FFV1 to and from FFmpeg's Vulkan codecs.

#include "cli/program.hpp"

namespace vulcine::test {
namespace {

class VulkanPeer : public Cli {
protected:
    void SetUp() override {
        // FFmpeg finds the lavapipe that we use, since opening a device has put it in the environment.
        const bool software = device().info().kind == DeviceInfo::Kind::Cpu;
        if (peer("-h encoder=ffv1_vulkan").out.find("force_pcm") == std::string::npos ||
            peer("-f lavfi -i color -frames:v 1 -f null -").status != 0) {
            GTEST_SKIP() << "FFmpeg's Vulkan codecs: VULCINE_TEST_FFMPEG is not set, or finds no device";
        }
        // Lavapipe takes seconds to compile FFmpeg's shaders for each format.
        layouts = software && std::getenv("VULCINE_TEST_THOROUGH") == nullptr
                      ? words("gbrp10le yuv422p10le")
                      : words(
                            "gbrp10le yuv422p10le gbrp12le gbrp16le gbrap16le gray10le yuv420p "
                            "yuv444p16le gbrpf16le gbrpf32le");
    }

    static Outcome peer(const std::string& arguments) {
        // FFmpeg crashes under the validation layers of Debian 12, which are older than its Vulkan.
        return run(Words{"env", "-u", "VK_INSTANCE_LAYERS", ffmpegs().back()} +
                   words("-v debug -y -init_hw_device vulkan=vk " + arguments));
    }

    static Data writePicture(const std::string& layout) {
        Data picture = makePicture(720, 486, pixelFormatOf(layout), Content::Scene, 1);
        writeFile("in.raw", picture);
        return picture;
    }

    Words layouts;
};

TEST_F(VulkanPeer, DecodesOurDefaultFiles) {
    for (const std::string& layout : layouts) {
        const Data picture = writePicture(layout);
        ASSERT_TRUE(ended(
            vulcine(words("convert in.raw a.mkv -y --input-size 720x486 --input-pix-fmt " + layout)), 0));
        EXPECT_TRUE(ended(
            peer("-hwaccel vulkan -hwaccel_device vk -i a.mkv -f rawvideo -pix_fmt " + layout + " out.raw"),
            0, {"Vulkan decoder initialization successful"}))
            << layout;
        EXPECT_TRUE(sameBytes(readFile("out.raw"), picture)) << layout;
    }
}

TEST_F(VulkanPeer, WeDecodeItsFilesAndItsRawSlices) {
    for (const auto& [layout, options] : {std::pair<std::string, std::string>{"yuv444p10le", "-level 3"},
                                          {"gbrp10le", "-level 4 -strict experimental -force_pcm 1"}}) {
        const Data picture = writePicture(layout);
        std::string arguments = "-filter_hw_device vk -f rawvideo -s 720x486 -pix_fmt " + layout;
        arguments += " -i in.raw -vf hwupload -c:v ffv1_vulkan " + options + " a.mkv";
        ASSERT_TRUE(ended(peer(arguments), 0));
        EXPECT_TRUE(ended(vulcine("convert a.mkv out.raw -y --no-fallback"), 0));
        EXPECT_TRUE(sameBytes(readFile("out.raw"), picture)) << layout;
    }
}

}  // namespace
}  // namespace vulcine::test
