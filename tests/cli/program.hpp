#pragma once

// Runs the real program, and FFmpeg to make its input and judge its output.

#include "support/support.hpp"

namespace vulcine::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Splits at spaces.
Words words(const std::string& text);

/// The value at a JSON pointer: a string as it is, anything else as JSON. Fails the test for invalid JSON.
std::string jsonAt(const std::string& json, const std::string& pointer);

/// Whether the program exited so, and said all these things on standard error.
testing::AssertionResult ended(const Outcome& outcome, int status, const Words& said = {});

/// Every test runs in an empty folder of its own.
class Cli : public testing::Test {
protected:
    Cli();
    ~Cli() override;

    static Outcome vulcine(const Words& arguments, const fs::path& input = "/dev/null");
    static Outcome vulcine(const char* arguments) { return vulcine(words(arguments)); }
    /// Runs a shell script in which `"$@"` is the program.
    static Outcome shell(const std::string& script);

    static Data ff(const std::string& arguments);
    /// A moving test picture, 64x48 at 25 frames a second unless `source` has other options.
    static void makeClip(int frames, const std::string& output, const std::string& source = "");
    /// That picture with noise for sound, both one second long.
    static void makeClipWithSound(const std::string& output);
    /// 10-bit DPX files `scans/r_0010.dpx` and onwards.
    static void makeScans(int frames);

    /// What FFmpeg decodes, in a layout if one is given.
    static Data pixels(const std::string& input, const std::string& layout = "");
    /// As 32-bit samples.
    static Data sound(const std::string& input, const std::string& options = "");
    /// ffprobe's values for `-show_entries`, a line for each section.
    static std::string entries(const std::string& input, const std::string& names,
                               const std::string& streams = "v:0");

    /// Everything in a folder, hidden or not, sorted.
    static Words listing(const fs::path& folder = ".");
    static void writeText(const fs::path& path, const std::string& text);

private:
    fs::path home_ = fs::current_path();
    TempDir folder_;
};

/// `count` of the `total` equal parts of some data.
Data part(const Data& data, size_t first, size_t count, size_t total);

}  // namespace vulcine::test
