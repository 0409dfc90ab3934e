#include "input_options.hpp"

#include "values.hpp"

namespace vulcine::cli {
namespace {

Option::Setter storeLayout(std::string& layout) {
    return [&layout](const std::string& text) {
        pixelFormatOf(text);
        layout = text;
    };
}

}  // namespace

void InputOptions::addBasic(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {
            {"IN", "",
             "A file, a folder of numbered frames, a pattern like name_%06d.dpx, or - for standard input",
             store(input_.path), true},
            {"--input-size", "WxH", "The picture size of an input with no header",
             [this](const std::string& text) { std::tie(raw_.width, raw_.height) = parsePictureSize(text); }},
            {"--input-pix-fmt", "FORMAT", "The pixel format of an input with no header",
             storeLayout(raw_.layout)},
            {"--no-fallback", "", "Fail rather than code video with libavcodec", &noFallback_},
        });
}

void InputOptions::addDecoding(std::vector<Option>& options) {
    media::SourceOptions& source = input_.source;
    options.insert(options.end(),
                   {
                       {"--pix-fmt", "FORMAT", "Convert to this pixel format, by FFmpeg's name",
                        storeLayout(input_.wishes.layout)},
                       {"--size", "WxH", "Scale the pictures to this size",
                        [this](const std::string& text) { input_.wishes.size = parseOutputSize(text); }},
                       {"--reduce", "2|4|8", "Decode ProRes at this fraction of its size, which is faster",
                        [this](const std::string& text) { input_.reduction = parseReduction(text); }},
                       {"--region", "WxH+X+Y", "Decode only this part of APV's pictures",
                        [this](const std::string& text) { input_.region = parseRegion(text); }},
                       {"--fps", "RATE", "Replace the frame rate: 24, 23.976 or 24000/1001",
                        [&source](const std::string& text) { source.frameRate = parseFrameRate(text); }},
                       {"--frames", "A:B", "Only frames A up to, and without, B, counted from 0",
                        [&source](const std::string& text) {
                            std::tie(source.range.first, source.range.end) = parseFrameRange(text);
                        }},
                       {"--salvage", "", "Carry on past damage, list it, and still exit 1", &input_.salvage},
                       {"--timings", "", "Show the time that each stage took", &timings_},
                   });
}

jobs::Input InputOptions::input() const {
    if ((raw_.width == 0) != raw_.layout.empty())
        throw UsageError("--input-size and --input-pix-fmt go together");
    jobs::Input input = input_;
    if (raw_.width != 0) input.source.raw = raw_;
    input.source.fallback = !noFallback_;
    return input;
}

jobs::PendingDevice InputOptions::openDevice(const Globals& globals) const {
    DeviceOptions options = globals.device;
    options.timings = timings_;
    return jobs::openDevice(options);
}

}  // namespace vulcine::cli
