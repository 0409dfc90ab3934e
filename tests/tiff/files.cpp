#include "tiff/files.hpp"

#include <algorithm>

namespace vulcine::test {
namespace {

void append(Data& out, uint32_t value, size_t size, bool bigEndian) {
    for (size_t i = 0; i < size; ++i) out.push_back(value >> 8 * (bigEndian ? size - 1 - i : i));
}

std::vector<Data> stripsOf(const TiffSpec& spec, const Data& picture) {
    // The default layout of RGB is planar, as G, B, R, A, and that of grey interleaved.
    const auto indexOf = [&](uint32_t pixel, uint32_t sample) {
        constexpr std::array<uint32_t, 4> planes{2, 0, 1, 3};
        return spec.samples < 3 ? pixel * spec.samples + sample
                                : planes.at(sample) * spec.width * spec.height + pixel;
    };
    const uint32_t size = spec.depth / 8;
    const uint32_t together = spec.planar ? 1 : spec.samples;
    std::vector<Data> strips;
    for (uint32_t first = 0; first < spec.samples; first += together) {
        for (uint32_t pixel = 0; pixel < spec.width * spec.height; ++pixel) {
            if (pixel % (spec.width * spec.rowsPerStrip) == 0) strips.emplace_back();
            for (uint32_t sample = first; sample < first + together; ++sample) {
                const uint8_t* from = &picture[indexOf(pixel, sample) * size];
                for (uint32_t i = 0; i < size; ++i)
                    strips.back().push_back(from[spec.bigEndian ? size - 1 - i : i]);
            }
        }
    }
    return strips;
}

}  // namespace

TiffFile::TiffFile(const TiffSpec& spec)
    : format{spec.samples < 3 ? ColorModel::Gray : ColorModel::Rgb, spec.depth, spec.samples % 2 == 0},
      picture(makePicture(spec.width, spec.height, format, Content::Noise, spec.seed)) {
    constexpr uint32_t headerSize = 8;
    const std::vector<Data> strips = stripsOf(spec, picture);
    std::vector<uint32_t> offsets(strips.size());
    std::vector<uint32_t> sizes(strips.size());
    Data body;
    for (size_t i = 0; i < strips.size(); ++i) {
        const size_t strip = spec.scattered ? strips.size() - 1 - i : i;
        if (spec.scattered) body.push_back(0xee);
        offsets[strip] = headerSize + body.size();
        sizes[strip] = strips[strip].size();
        body.insert(body.end(), strips[strip].begin(), strips[strip].end());
    }
    body.resize(body.size() + body.size() % 2);

    auto tags = spec.tags;
    tags.insert({{256, {spec.width}},
                 {257, {spec.height}},
                 {259, {1}},
                 {262, {spec.samples < 3 ? 1U : 2U}},
                 {277, {spec.samples}},
                 {278, {spec.rowsPerStrip}},
                 {284, {spec.planar ? 2U : 1U}}});
    tags.try_emplace(258, spec.samples, spec.depth);
    tags.try_emplace(273, offsets);
    tags.try_emplace(279, sizes);
    if (format.alpha) tags.try_emplace(338, 1, 2);
    if (format.isFloat()) tags.try_emplace(339, spec.samples, 3);

    const auto put = [&](Data& out, uint32_t value, size_t size) {
        append(out, value, size, spec.bigEndian);
    };
    put(bytes, spec.bigEndian ? 0x4d4d : 0x4949, 2);
    put(bytes, 42, 2);
    put(bytes, headerSize + body.size(), 4);
    bytes.insert(bytes.end(), body.begin(), body.end());
    const size_t listsOffset = bytes.size() + 2 + 12 * tags.size() + 4;
    Data lists;
    put(bytes, tags.size(), 2);
    for (const auto& [tag, values] : tags) {
        constexpr uint32_t longType = 4;
        put(bytes, tag, 2);
        put(bytes, longType, 2);
        put(bytes, values.size(), 4);
        put(bytes, values.size() == 1 ? values[0] : listsOffset + lists.size(), 4);
        for (size_t i = 0; values.size() > 1 && i < values.size(); ++i) put(lists, values[i], 4);
    }
    put(bytes, 0, 4);
    bytes.insert(bytes.end(), lists.begin(), lists.end());
}

}  // namespace vulcine::test
