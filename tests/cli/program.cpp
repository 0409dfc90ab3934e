#include "cli/program.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include <nlohmann/json.hpp>

namespace vulcine::test {
namespace {

// Found before any test changes the current folder.
const Words command = [] {
    const char* chosen = std::getenv("VULCINE_TEST_PROGRAM");
    const fs::path program = chosen != nullptr ? fs::absolute(chosen)
                                               : fs::read_symlink("/proc/self/exe").parent_path() / "vulcine";
    return Words{program, "--device", deviceChoice()};
}();

}  // namespace

Words words(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string jsonAt(const std::string& json, const std::string& pointer) {
    const auto value = nlohmann::json::parse(json).at(nlohmann::json::json_pointer(pointer));
    return value.is_string() ? value.get<std::string>() : value.dump();
}

testing::AssertionResult ended(const Outcome& outcome, int status, const Words& said) {
    if (outcome.status != status)
        return testing::AssertionFailure() << "exit " << outcome.status << ":\n" << outcome.err;
    for (const std::string& text : said) {
        if (outcome.err.find(text) == std::string::npos)
            return testing::AssertionFailure() << "no '" << text << "' in:\n" << outcome.err;
    }
    return testing::AssertionSuccess();
}

Data part(const Data& data, size_t first, size_t count, size_t total) {
    const auto at = [&](size_t index) {
        return data.begin() + static_cast<ptrdiff_t>(data.size() / total * index);
    };
    return {at(first), at(first + count)};
}

Cli::Cli() {
    fs::current_path(folder_.path());
}

Cli::~Cli() {
    fs::current_path(home_);
}

Outcome Cli::vulcine(const Words& arguments, const fs::path& input) {
    Outcome outcome = run(command + arguments, input);
    EXPECT_THAT(outcome.err, Not(HasSubstr("VUID-")));
    return outcome;
}

Outcome Cli::shell(const std::string& script) {
    return run(Words{"bash", "-c", script, "bash"} + command);
}

Data Cli::ff(const std::string& arguments) {
    return ffmpeg("ffmpeg", words(arguments));
}

void Cli::makeClip(int frames, const std::string& output, const std::string& source) {
    ff("-f lavfi -i testsrc=s=64x48" + source + " -frames:v " + std::to_string(frames) + " " + output);
}

void Cli::makeClipWithSound(const std::string& output) {
    ff("-f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i anoisesrc=r=48000:d=1:seed=1 -pix_fmt yuv420p " + output);
}

void Cli::makeScans(int frames) {
    fs::create_directory("scans");
    makeClip(frames, "-pix_fmt gbrp10le -start_number 10 scans/r_%04d.dpx");
}

Data Cli::pixels(const std::string& input, const std::string& layout) {
    return ff((input.find('%') != std::string::npos ? "-start_number_range 100 -i " : "-i ") + input +
              " -map 0:v:0 -fps_mode passthrough -f rawvideo " +
              (layout.empty() ? "-" : "-pix_fmt " + layout + " -"));
}

Data Cli::sound(const std::string& input, const std::string& options) {
    return ff("-i " + input + " -vn " + options + " -f s32le -");
}

std::string Cli::entries(const std::string& input, const std::string& names, const std::string& streams) {
    const Words selection = streams.empty() ? Words{} : Words{"-select_streams", streams};
    std::string text =
        run(words("ffprobe -v error -of csv=p=0 -show_entries") + Words{names, input} + selection).out;
    text.erase(text.find_last_not_of(",\n") + 1);
    return text;
}

Words Cli::listing(const fs::path& folder) {
    Words names;
    for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
    std::sort(names.begin(), names.end());
    return names;
}

void Cli::writeText(const fs::path& path, const std::string& text) {
    writeFile(fs::absolute(path), {text.begin(), text.end()});
}

}  // namespace vulcine::test
