#include "archive/compatibility.hpp"

#include <algorithm>

#include "codecs/dpx/raster.hpp"
#include "codecs/ffv1/encoder_choices.hpp"

namespace vulcine::archive {
namespace {

constexpr const char* unknownStorage = "it does not know this storage of samples";

template <class T>
bool isOneOf(T value, std::initializer_list<std::type_identity_t<T>> values) {
    return std::ranges::count(values, value) > 0;
}

bool knowsStorage(const dpx::Header& header) {
    const bool gray = header.descriptor == 6;
    if (!isOneOf(header.descriptor, {6, 50, 51})) return false;
    if (header.depth == 8 || header.depth == 16) {
        return header.packing <= dpx::filledA || (gray && header.depth == 16 && header.packing == 3);
    }
    if (header.packing == dpx::packed) return header.depth == 12 && header.bigEndian;
    if (gray) return header.depth == 10 && header.bigEndian;
    return header.depth != 32 && header.packing == dpx::filledA;
}

/// The fewest pixels that fill whole words of 10- or 12-bit datums. 1 for the other storages.
uint32_t pixelsPerBlock(const Storage& storage, const PixelFormat& format) {
    uint32_t pixels = 1;
    while (storage.endsWithinWord(pixels * format.planeCount())) ++pixels;
    return pixels;
}

bool suitsRawcooked(const ffv1::Parameters& slices, const VideoInfo& video, uint32_t block) {
    constexpr uint32_t mostColumns = 256;
    if (slices.columns >= video.width || slices.rows >= video.height || slices.columns > mostColumns)
        return false;
    // It joins blocks that two slices share only if the slices are of one width, and never with alpha.
    return block == 1 || video.width % (slices.columns * (video.format.alpha ? block : 1)) == 0;
}

}  // namespace

std::string rawcookedObstacle(const dpx::Header& header, const PictureFile& picture) {
    const Packing& layout = picture.layout;
    const Element& element = layout.elements.front();
    const uint64_t rowBytes = layout.storage.bytesFor(element.datumsPerRow(picture.format, picture.width));
    const std::string version = header.version.substr(0, 4);
    const bool vendor = header.depth == 10 && !dpx::continuousVendor(header).empty();
    if (!knowsStorage(header) || header.dataSign != 0 || (vendor && picture.format.alpha))
        return unknownStorage;
    if (header.elementCount != 1) return "it takes only one image element";
    if (header.linePadding != 0) return "it takes no end-of-line padding";
    if (layout.continuous ? !vendor : element.stride != rowBytes)
        return "it does not know this alignment of rows";
    if (layout.bottomUp && (layout.storage.pitch != 12 || picture.format.alpha)) {
        return "it takes bottom-up pictures only as packed 12-bit grey or RGB";
    }
    if (header.imageOffset < dpx::genericHeaderSize ||
        !isOneOf(header.elementOffset, {0, header.imageOffset}) ||
        !isOneOf(header.encryptionKey, {0, dpx::undefined32}) || header.encoding != 0 ||
        !isOneOf(version, {"", "V1.0", "V2.0", "v1.0", "v2.0"})) {
        return "it refuses the header's version, offsets, encoding or encryption key";
    }
    return "";
}

std::string rawcookedObstacle(const tiff::Directory& directory, const PictureFile& picture) {
    const PixelFormat& format = picture.format;
    const bool gray = format.model == ColorModel::Gray;
    const bool knowsOrder = !directory.bigEndian() || gray || (format.depth == 16 && !format.alpha);
    if (format.isFloat() || (gray && format.alpha) || picture.layout.elements.size() > 1 || !knowsOrder) {
        return unknownStorage;
    }
    const auto isKnown = [](tiff::Tag tag) {
        const auto code = static_cast<int>(tag);
        return (code >= 256 && code <= 287) ||
               isOneOf(code, {254, 290, 291, 296, 297, 300, 301, 305, 306, 315, 316, 318,
                              319, 321, 338, 339, 340, 341, 342, 529, 530, 531, 532, 33432});
    };
    constexpr uint32_t straightAlpha = 2;
    const auto extra = format.alpha ? std::vector{straightAlpha} : std::vector<uint32_t>{};
    if (picture.turned || !std::ranges::all_of(directory.tags(), isKnown) ||
        directory.numbers(tiff::Tag::ExtraSamples) != extra) {
        return "it refuses some of the TIFF tags";
    }
    return "";
}

std::string rawcookedObstacle(const Wav& wav) {
    const bool known = isOneOf(wav.sampleRate, {44100, 48000, 96000}) &&
                       isOneOf(wav.channels, {1, 2, 4, 6, 8}) && wav.sampleBytes <= 4 &&
                       wav.validBits == 8 * wav.sampleBytes;
    return known ? "" : "it does not know this sample rate, size or number of channels";
}

bool packedAlike(const PictureFile& first, const PictureFile& later) {
    const auto traits = [](const Packing& layout) {
        const Storage& storage = layout.storage;
        return std::tuple(storage.pitch, storage.shift, storage.swapBytes, storage.filled, layout.size,
                          layout.bottomUp, layout.continuous, layout.elements.front().slots);
    };
    return traits(first.layout) == traits(later.layout);
}

std::optional<Settings> settingsForRawcooked(const VideoInfo& video, const Storage& storage) {
    const uint32_t block = pixelsPerBlock(storage, video.format);
    const ffv1::Parameters usual = ffv1::chooseParameters(video, {});
    if (suitsRawcooked(usual, video, block)) return Settings{};
    for (uint32_t count = usual.cells(); count > 0; --count) {
        const Settings settings{{"slices", std::to_string(count)}};
        try {
            if (suitsRawcooked(ffv1::chooseParameters(video, settings), video, block)) return settings;
        } catch (const UsageError&) {
            // The picture cannot be cut into so many.
            continue;
        }
    }
    return std::nullopt;
}

}  // namespace vulcine::archive
