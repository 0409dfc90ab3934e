#pragma once

// What all test programs share. Their `main` fails a test during which the validation layers spoke.

#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "vulcine/vulcine.hpp"

namespace vulcine::test {

namespace fs = std::filesystem;
using Data = std::vector<uint8_t>;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// The device under test: that which VULCINE_TEST_DEVICE names, or else the best.
const Device& device();
std::string deviceChoice();

/// A folder that is removed with all it holds.
class TempDir {
public:
    TempDir();
    TempDir(const TempDir&) = delete;
    ~TempDir();
    const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_;
};

Data readFile(const fs::path& path);
void writeFile(const fs::path& path, const Data& data);
Bytes toBytes(const Data& data);
Data toData(const Bytes& bytes);

/// Compares large arrays, and says where they first differ.
testing::AssertionResult sameBytes(const Data& actual, const Data& expected);

struct Outcome {
    int status = 0;  ///< The exit code, or 128 plus the signal.
    std::string out;
    std::string err;
};

/// Runs a program, with no shell, and waits for it.
Outcome run(const std::vector<std::string>& command, const fs::path& input = "/dev/null");

/// The FFmpeg programs to check against: the one on PATH, then VULCINE_TEST_FFMPEG if that is set.
const std::vector<std::string>& ffmpegs();

/// Runs `program -v error -y ARGUMENTS` and returns its output. Fails the test if it fails or complains.
Data ffmpeg(const std::string& program, const std::vector<std::string>& arguments);

std::string md5(const Data& data);

/// A row of the MANIFEST.tsv in the folder that VULCINE_TEST_CORPUS names.
struct CorpusFile {
    fs::path path;
    std::string exercises;
    uint32_t width = 0;
    uint32_t height = 0;
    std::string layout;
    size_t frames = 0;
    std::string md5;
};

/// The corpus files in one subfolder. Empty when there is no corpus, and the test should then skip.
std::vector<CorpusFile> corpus(const std::string& folder);

enum class Content {
    Scene,  ///< Gradients, edges, flat patches and some grain.
    Noise,  ///< Every value as likely as any other.
    Bits,   ///< The same, but floats take any bit pattern, and not only those from 0 to 1.
    Flat,
    Checkerboard,
};

/// A seeded picture in `defaultLayout(format)`.
Data makePicture(uint32_t width, uint32_t height, const PixelFormat& format, Content content, uint32_t seed);

/// Sends everything through a codec, as the headers say to.
std::vector<Frame> decodeAll(Decoder& decoder, const std::vector<Packet>& packets);
std::vector<Packet> encodeAll(Encoder& encoder, const std::vector<Frame>& frames);

}  // namespace vulcine::test
