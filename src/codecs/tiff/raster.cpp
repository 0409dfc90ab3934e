#include "codecs/tiff/raster.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "picture/layouts.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::tiff {
namespace {

constexpr uint64_t headerSize = 8;
constexpr uint32_t blackIsZero = 1;
constexpr uint32_t rgb = 2;
constexpr uint32_t unsignedSamples = 1;
constexpr uint32_t floatSamples = 3;
constexpr uint32_t separatePlanes = 2;

void checkPlain(const Directory& directory) {
    if (directory.number(Tag::Compression, 1) != 1) throw UnsupportedData("the TIFF file is compressed");
    if (directory.has(Tag::TileWidth)) throw UnsupportedData("the TIFF file is tiled");
    if (directory.number(Tag::FillOrder, 1) != 1 || directory.number(Tag::Predictor, 1) != 1) {
        throw UnsupportedData("the TIFF file has reversed bits or a predictor");
    }
}

PixelFormat formatOf(const Directory& directory) {
    const uint32_t photometric = directory.number(Tag::Photometric, 0);
    const uint32_t samples = directory.number(Tag::SamplesPerPixel, 1);
    const uint32_t depth = directory.number(Tag::BitsPerSample, 1);
    const uint32_t kind = directory.number(Tag::SampleFormat, unsignedSamples);
    const PixelFormat format{photometric == rgb ? ColorModel::Rgb : ColorModel::Gray, depth,
                             samples % 2 == 0};
    if ((photometric != blackIsZero && photometric != rgb) || samples != format.planeCount()) {
        throw UnsupportedData("the TIFF file is neither grey nor RGB, with or without alpha");
    }
    const bool isInteger = kind == unsignedSamples && (depth == 8 || depth == 16);
    const bool isFloat = kind == floatSamples && depth == 32 && samples != 2;
    if (!isInteger && !isFloat) {
        throw UnsupportedData(fmt::format("the TIFF file has {}-bit samples of format {}", depth, kind));
    }
    return format;
}

/// One element, or one for each plane, at offset 0.
std::vector<Element> elementsOf(const Directory& directory, const Raster& raster) {
    const std::string letters =
        std::string(raster.format.model == ColorModel::Rgb ? "RGB" : "Y") + (raster.format.alpha ? "A" : "");
    const size_t together =
        directory.number(Tag::PlanarConfiguration, 1) == separatePlanes ? 1 : letters.size();
    std::vector<Element> elements;
    for (size_t first = 0; first < letters.size(); first += together) {
        Element& element = elements.emplace_back();
        element.slots = slotsOf(letters.substr(first, together), raster.format);
        element.stride = together * raster.width * raster.format.bytesPerSample();
    }
    return elements;
}

bool continues(const Band& band, const Packing& next) {
    return std::ranges::equal(band.packing.elements, next.elements, [&](const Element& a, const Element& b) {
        return a.offset + a.stride * band.rowCount == b.offset;
    });
}

}  // namespace

Raster locateRaster(const Directory& directory, uint64_t fileSize) {
    checkPlain(directory);
    Raster raster{directory.number(Tag::Width, 0), directory.number(Tag::Height, 0), formatOf(directory)};
    checkPictureSize(raster.width, raster.height);

    Packing strip{.storage = Storage::plain(raster.format, directory.bigEndian())};
    strip.elements = elementsOf(directory, raster);
    const uint32_t rowsPerStrip = std::min(directory.number(Tag::RowsPerStrip, UINT32_MAX), raster.height);
    const std::vector<uint32_t> offsets = directory.numbers(Tag::StripOffsets);
    const uint32_t strips = rowsPerStrip == 0 ? 0 : divideUp(raster.height, rowsPerStrip);
    if (strips == 0 || offsets.size() < strips * strip.elements.size()) {
        throw DataError("the strips of the TIFF file do not cover its picture");
    }

    // Some writers leave the size of a lone strip at 0, or get it wrong.
    const auto sizes = offsets.size() > 1 ? directory.numbers(Tag::StripByteCounts) : std::vector<uint32_t>{};

    for (uint32_t index = 0; index < strips; ++index) {
        const uint32_t firstRow = index * rowsPerStrip;
        const uint32_t rows = std::min(rowsPerStrip, raster.height - firstRow);
        strip.size = 0;
        for (size_t i = 0; i < strip.elements.size(); ++i) {
            Element& element = strip.elements[i];
            const size_t place = i * strips + index;
            element.offset = offsets[place];
            if (element.offset < headerSize ||
                (place < sizes.size() && sizes[place] < element.stride * rows)) {
                throw DataError(
                    fmt::format("strip {} of the TIFF file is missing, or too short for its rows", place));
            }
            strip.size = std::max(strip.size, element.offset + element.stride * rows);
        }
        if (strip.size > fileSize) {
            throw DataError(fmt::format("the file is cut short: it has {} bytes and strip {} ends at {}",
                                        fileSize, index, strip.size));
        }
        if (index == 0 || !continues(raster.bands.back(), strip))
            raster.bands.push_back({firstRow, 0, strip});
        raster.bands.back().rowCount += rows;
        raster.bands.back().packing.size = strip.size;
    }
    return raster;
}

}  // namespace vulcine::tiff
