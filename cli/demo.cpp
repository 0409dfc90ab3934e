#include "jobs/demo.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "summary.hpp"

namespace vulcine::cli {
namespace {

std::string speedOf(const jobs::Report& report) {
    return fmt::format("{:.2f} s, {:.1f} fps", report.seconds,
                       static_cast<double>(report.frames) / report.seconds);
}

class Demo : public Command {
public:
    Demo() : Command("demo", "Take a made-up reel from DPX to FFV1 and back, and compare") {}

    int run(const Globals& globals) override {
        const auto [encode, decode] = jobs::demo(jobs::openDevice(globals.device));
        if (globals.json) {
            printJson(stdout,
                      {{"ok", true}, {"encode", toJson(encode, false)}, {"decode", toJson(decode, false)}});
        } else if (!globals.quiet) {
            const VideoInfo& video = encode.input.video;
            const double share =
                static_cast<double>(encode.output->bytes) / static_cast<double>(encode.input.bytes);
            printTable(stdout,
                       {
                           {"device", encode.device.name},
                           {"reel", fmt::format("{} DPX frames, {}x{} 10-bit RGB, {}", encode.frames,
                                                video.width, video.height, byteText(encode.input.bytes))},
                           {"to FFV1", fmt::format("{}, {} ({:.0f}%)", speedOf(encode),
                                                   byteText(encode.output->bytes), 100 * share)},
                           {"back to DPX", speedOf(decode)},
                           {"compared", "every file is identical"},
                       });
        }
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> makeDemo() {
    return std::make_unique<Demo>();
}

}  // namespace vulcine::cli
