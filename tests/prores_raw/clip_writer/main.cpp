// Writes the benchmark clip as a camera would record it in ProRes RAW HQ.

#include <cmath>
#include <future>

#include <fmt/core.h>

#include "bench/clip.hpp"
#include "prores_raw/generator.hpp"

namespace {

using namespace vulcine;
using namespace vulcine::test::raw;

/// What a sensor sees of a picture in `bench::clipLayout`, whose colours are taken to be the sensor's own.
Mosaic expose(const Header& header, const Bytes& picture) {
    constexpr std::array planeOfPlace{2, 0, 0, 1};
    const std::array<double, 4> balance{header.redBalance, 1, 1, header.blueBalance};
    const auto* planes = reinterpret_cast<const uint16_t*>(picture.data());
    Mosaic mosaic(size_t{header.width} * header.height);
    for (size_t i = 0; i < mosaic.size(); ++i) {
        const size_t place = i / header.width % 2 * 2 + i % 2;
        const double light = std::pow(planes[planeOfPlace[place] * mosaic.size() + i] / 65535.0, 2);
        mosaic[i] = std::lround(256 + light / header.gain / balance[place] * (header.white - 256));
    }
    return mosaic;
}

/// FFmpeg 9 reads a stray level from a stream that stops with its last one.
std::vector<uint8_t> encode(const Header& header, const Mosaic& mosaic, uint32_t scale) {
    return writeFrame(header, quantize(header, mosaic, scale), {.closesRuns = true});
}

/// The finest quantiser that keeps to a rate.
uint32_t chooseScale(const Header& header, const Mosaic& mosaic, double bitsPerSample) {
    uint32_t tooFine = 0;
    for (uint32_t step = 64; step > 0; step /= 2) {
        const size_t bytes = encode(header, mosaic, tooFine + step).size();
        if (8.0 * bytes > bitsPerSample * mosaic.size()) tooFine += step;
    }
    return tooFine + 1;
}

void writeClip(const std::vector<std::string>& arguments) {
    Header header;
    header.width = std::stoul(arguments[1]);
    header.height = std::stoul(arguments[2]);
    header.weights.emplace().fill(1);
    header.toXyz = {0.4124F, 0.3576F, 0.1805F, 0.2126F, 0.7152F, 0.0722F, 0.0193F, 0.1192F, 0.9505F};
    if ((header.width | header.height) % 2 != 0) throw UsageError("the width and height must be even");
    const std::vector<Bytes> pictures =
        bench::makeClip(Device(), {header.width, header.height, arguments.size() > 4 ? arguments[4] : ""});
    const uint32_t scale = chooseScale(header, expose(header, pictures[0]), std::stod(arguments[3]));

    std::vector<std::future<std::vector<uint8_t>>> coding;
    coding.reserve(pictures.size());
    for (const Bytes& picture : pictures) {
        coding.push_back(
            std::async(std::launch::async, [&] { return encode(header, expose(header, picture), scale); }));
    }
    std::vector<std::vector<uint8_t>> frames;
    frames.reserve(coding.size());
    for (auto& frame : coding) frames.push_back(frame.get());
    writeMovie(arguments[0], header, frames);
    fmt::print("{} frames of {:.2f} MB, at quantiser {}\n", frames.size(), frames[0].size() / 1e6, scale);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 5 && argc != 6) {
        std::fputs("usage: prores_raw_clip OUT.mov WIDTH HEIGHT BITS_PER_SAMPLE [PICTURE_FOLDER]\n", stderr);
        return 2;
    }
    try {
        writeClip({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
