#include "jobs/convert.hpp"

#include <nlohmann/json.hpp>

#include "codec_settings.hpp"
#include "input_options.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace vulcine::cli {
namespace {

class Convert : public Command {
public:
    Convert() : Command("convert", "Convert video from one format to another") {
        input_.addBasic(options);
        options.push_back(
            {"OUT", "",
             "A .mkv, .mov, .mp4, .apv, .vc2, .drc, .avi, .nut, .y4m or .raw file, a pattern like %06d.dpx, "
             "or - for NUT on standard output",
             store(job_.output), true});
        options.push_back(
            {"--codec", "NAME", "The codec, where OUT's extension leaves a choice", store(job_.codec)});
        input_.addDecoding(options);
        options.push_back({"--start-number", "N", "The number of the first frame's file",
                           [this](const std::string& text) { job_.startNumber = parseCount(text); }});
        options.push_back({"--no-audio", "", "Leave the sound out", &noAudio_});
        addCodecSettings(options, job_.settings);
    }

    bool takesStandardOutput() const override {
        const auto id = media::fileId(job_.output);
        return job_.output == "-" || (id && id == media::fileId("/dev/stdout"));
    }

    int run(const Globals& globals) override {
        job_.input = input_.input();
        job_.input.source.audio = !noAudio_;
        job_.overwrite = globals.overwrite;
        std::FILE* json = takesStandardOutput() ? stderr : stdout;
        ProgressBar progress(!globals.quiet);
        const jobs::Report report = jobs::convert(job_, input_.openDevice(globals), std::ref(progress));
        progress.clear();
        if (globals.json) printJson(json, toJson(report, input_.timings()));
        return conclude(report, globals, input_.timings());
    }

private:
    InputOptions input_;
    jobs::ConvertOptions job_;
    bool noAudio_ = false;
};

}  // namespace

std::unique_ptr<Command> makeConvert() {
    return std::make_unique<Convert>();
}

}  // namespace vulcine::cli
