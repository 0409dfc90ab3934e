#include "jobs/hash.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "input_options.hpp"
#include "summary.hpp"

namespace vulcine::cli {
namespace {

void print(const std::string& text) {
    if (std::fputs(text.c_str(), stdout) < 0) throw media::FileError("standard output", errno);
}

class Hash : public Command {
public:
    Hash() : Command("hash", "Print the MD5 of every frame, in FFmpeg's framemd5 format") {
        input_.addBasic(options);
        input_.addDecoding(options);
    }

    int run(const Globals& globals) override {
        Json hashes = Json::array();
        const jobs::HashListener asText{print, [](const jobs::FrameHash& frame) { print(frame.line()); }};
        const jobs::HashListener asJson{[](const std::string&) {},
                                        [&](const jobs::FrameHash& frame) {
                                            hashes.push_back({{"pts", frame.time},
                                                              {"duration", frame.duration},
                                                              {"size", frame.size},
                                                              {"md5", frame.md5}});
                                        }};
        // Lines on the same terminal show progress enough.
        ProgressBar progress(!globals.quiet && (globals.json || isatty(STDOUT_FILENO) == 0));
        const jobs::Report report = jobs::hash(input_.input(), input_.openDevice(globals),
                                               globals.json ? asJson : asText, std::ref(progress));
        progress.clear();
        if (globals.json) {
            Json json = toJson(report, input_.timings());
            json["hashes"] = std::move(hashes);
            printJson(stdout, json);
        }
        std::fflush(stdout);
        return conclude(report, globals, input_.timings());
    }

private:
    InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> makeHash() {
    return std::make_unique<Hash>();
}

}  // namespace vulcine::cli
