#include "bench/clip.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <random>

#include "media/sequence.hpp"
#include "media/source.hpp"

namespace vulcine::bench {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t frameCount = 8;
constexpr uint32_t pan = 7;  // Pixels a frame.
constexpr uint32_t tilesAcross = 3;
constexpr uint32_t tilesDown = 2;

/// Three planes of values from 0 to 1.
struct Image {
    Image(uint32_t width, uint32_t height)
        : width(width), height(height), values(size_t{3} * width * height) {}
    float& at(uint32_t plane, uint32_t x, uint32_t y) {
        return values[(size_t{plane} * height + y) * width + x];
    }

    uint32_t width;
    uint32_t height;
    std::vector<float> values;
};

Image readImage(const Device& device, const fs::path& path) {
    const auto source = media::openSource(path);
    const VideoInfo& video = source->reel().video;
    const Frame frame =
        upload(device, source->readVideo().value().data, video.width, video.height, video.layout);
    const Bytes pixels =
        download(device, Converter(device, video, pixelFormatOf(clipLayout)).convert(frame), clipLayout);
    Image image(video.width, video.height);
    const auto* sample = reinterpret_cast<const uint16_t*>(pixels.data());
    for (float& value : image.values) value = static_cast<float>(*sample++) / 65535;
    return image;
}

/// Gradients under rectangles of every size.
Image paintImage(uint32_t seed) {
    Image image(768, 512);
    std::mt19937 random(seed);
    for (uint32_t shape = 1; shape <= 3000; ++shape) {
        const auto side = static_cast<uint32_t>(900 / std::pow(shape, 0.6));
        const uint32_t left = shape == 1 ? 0 : random() % image.width;
        const uint32_t top = shape == 1 ? 0 : random() % image.height;
        const auto shade = static_cast<float>(random() % 500) / 1000;
        for (uint32_t plane = 0; plane < 3; ++plane) {
            const float color = shade + static_cast<float>(random() % 200) / 1000;
            for (uint32_t y = top; y < std::min(top + side, image.height); ++y) {
                for (uint32_t x = left; x < std::min(left + side, image.width); ++x) {
                    image.at(plane, x, y) = color + 0.1F * static_cast<float>(x - left + y - top) / side;
                }
            }
        }
    }
    return image;
}

std::vector<Image> sourceImages(const Device& device, const fs::path& folder) {
    std::vector<Image> images;
    if (folder.empty()) {
        for (uint32_t seed = 0; seed < tilesAcross * tilesDown; ++seed) images.push_back(paintImage(seed));
        return images;
    }
    std::vector<std::string> names = media::listFiles(folder);
    std::ranges::sort(names);
    for (const std::string& name : names) {
        if (images.size() < tilesAcross * tilesDown && name.ends_with(".png")) {
            images.push_back(readImage(device, folder / name));
        }
    }
    if (images.empty()) throw UsageError(folder.string() + " holds no .png pictures");
    return images;
}

/// Scales the rows to `length` with a Catmull-Rom filter, and makes them columns.
Image stretchAndTranspose(Image image, uint32_t length) {
    Image result(image.height, length);
    for (uint32_t x = 0; x < length; ++x) {
        const double position = (x + 0.5) * image.width / length - 0.5;
        for (int tap = -1; tap <= 2; ++tap) {
            const double distance = std::abs(std::floor(position) + tap - position);
            const double weight = distance < 1 ? (1.5 * distance - 2.5) * distance * distance + 1
                                               : ((-0.5 * distance + 2.5) * distance - 4) * distance + 2;
            const auto from =
                static_cast<uint32_t>(std::clamp(std::floor(position) + tap, 0.0, image.width - 1.0));
            for (uint32_t plane = 0; plane < 3; ++plane) {
                for (uint32_t y = 0; y < image.height; ++y) {
                    result.at(plane, y, x) += static_cast<float>(weight) * image.at(plane, from, y);
                }
            }
        }
    }
    return result;
}

/// Most of the grain is common to the three planes.
Bytes expose(std::vector<Image>& tiles, const ClipOptions& options, uint32_t frame) {
    Bytes pixels(layoutSize(clipLayout, options.width, options.height));
    auto* samples = reinterpret_cast<uint16_t*>(pixels.data());
    std::mt19937 random(frame);
    std::normal_distribution<float> grain;
    for (uint32_t y = 0; y < options.height; ++y) {
        for (uint32_t x = 0; x < options.width; ++x) {
            const uint32_t sceneX = x + frame * pan;
            Image& tile = tiles[(y / tiles[0].height * tilesAcross + sceneX / tiles[0].width) % tiles.size()];
            const float common = 0.8F * grain(random);
            for (uint32_t plane = 0; plane < 3; ++plane) {
                const double value = tile.at(plane, sceneX % tile.width, y % tile.height) +
                                     options.grain * (common + 0.6F * grain(random));
                samples[(size_t{plane} * options.height + y) * options.width + x] =
                    static_cast<uint16_t>(std::lround(std::clamp(value, 0.0, 1.0) * 65535));
            }
        }
    }
    return pixels;
}

}  // namespace

std::vector<Bytes> makeClip(const Device& device, const ClipOptions& options) {
    checkPictureSize(options.width, options.height);
    std::vector<Image> tiles = sourceImages(device, options.pictures);
    for (Image& tile : tiles) {
        tile = stretchAndTranspose(
            stretchAndTranspose(tile, (options.width + pan * frameCount) / tilesAcross + 1),
            options.height / tilesDown + 1);
    }
    std::vector<std::future<Bytes>> exposing;
    for (uint32_t frame = 0; frame < frameCount; ++frame) {
        exposing.push_back(std::async(std::launch::async, expose, std::ref(tiles), options, frame));
    }
    std::vector<Bytes> frames;
    frames.reserve(exposing.size());
    for (auto& frame : exposing) frames.push_back(frame.get());
    return frames;
}

}  // namespace vulcine::bench
