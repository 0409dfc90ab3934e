#include "jobs/demo.hpp"

#include <fcntl.h>

#include <random>

#include "jobs/convert.hpp"
#include "media/sequence.hpp"
#include "media/sink.hpp"
#include "media/temporary_folder.hpp"
#include "vulcine/vulcine.hpp"

namespace vulcine::jobs {
namespace {

namespace fs = media::fs;

/// A sun that crosses a graded sky, under film grain.
Bytes paint(const VideoInfo& video, int64_t frame, int64_t frames) {
    const int64_t width = video.width;
    const int64_t height = video.height;
    Bytes pixels(layoutSize(video.layout, video.width, video.height));
    auto* sample = reinterpret_cast<uint16_t*>(pixels.data());
    std::minstd_rand grain(frame + 1);
    for (int64_t plane = 0; plane < 3; ++plane) {
        for (int64_t y = 0; y < height; ++y) {
            for (int64_t x = 0; x < width; ++x) {
                const int64_t dx = x - width * frame / frames;
                const int64_t dy = y - height / 3;
                const bool sun = 50 * (dx * dx + dy * dy) < height * height;
                const int64_t sky = 200 + 400 * y / height + 80 * plane * x / width;
                *sample++ = (sun ? 900 - 60 * plane : sky) + grain() % 12;
            }
        }
    }
    return pixels;
}

void writeReel(const Device& device, const fs::path& pattern) {
    const bool software = device.info().kind == DeviceInfo::Kind::Cpu;
    const int64_t frames = software ? 12 : 48;
    const VideoInfo video{.codec = "dpx",
                          .width = software ? 720U : 2048U,
                          .height = software ? 540U : 1080U,
                          .format = pixelFormatOf("gbrp10le"),
                          .layout = "gbrp10le",
                          .frameRate = {24, 1},
                          .timecode = Timecode{.hours = 1}};
    Encoder encoder(device, video);
    const auto sink = media::openSink(media::Target(pattern), {.video = encoder.info(), .timeBase = {1, 24}});
    for (int64_t i = 0; i < frames; ++i) {
        encoder.send(upload(device, paint(video, i, frames), video.width, video.height, video.layout));
        if (const auto packet = encoder.receive()) sink->write(*packet);
    }
    encoder.flush();
    while (const auto packet = encoder.receive()) sink->write(*packet);
    sink->finish();
}

std::vector<uint8_t> contentsOf(const fs::path& path) {
    const media::File file(path, O_RDONLY, path);
    std::vector<uint8_t> bytes(file.size().value_or(0));
    file.readAt(0, bytes);
    return bytes;
}

}  // namespace

Demo demo(const PendingDevice& device) {
    const media::TemporaryFolder folder(fs::temp_directory_path());
    const fs::path scans = folder.path() / "scans";
    const fs::path reel = folder.path() / "reel.mkv";
    const fs::path restored = folder.path() / "restored";
    writeReel(device.get(), scans / "%06d.dpx");

    Demo result{convert({.input = {scans}, .output = reel}, device),
                convert({.input = {reel}, .output = restored / "%06d.dpx"}, device)};
    for (const std::string& name : media::listFiles(scans)) {
        if (contentsOf(scans / name) != contentsOf(restored / name)) throw Error(name + " came back changed");
    }
    return result;
}

}  // namespace vulcine::jobs
