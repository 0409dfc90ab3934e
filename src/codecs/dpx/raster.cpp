#include "codecs/dpx/raster.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "picture/layouts.hpp"
#include "util/math.hpp"
#include "vulcine/error.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::dpx {
namespace {

struct Descriptor {
    uint8_t code;
    std::string_view name;
    std::string_view slots;
    std::string_view layout8;  ///< Its format, as the layout of an 8-bit file.
};

/// The encoder takes the first that fits.
constexpr std::array<Descriptor, 12> descriptors{{
    {6, "luma", "Y", "gray"},
    {1, "red", "Y", "gray"},
    {2, "green", "Y", "gray"},
    {3, "blue", "Y", "gray"},
    {4, "alpha", "Y", "gray"},
    {50, "RGB", "RGB", "rgb24"},
    {51, "RGBA", "RGBA", "rgba"},
    {52, "ABGR", "ABGR", "abgr"},
    {100, "CbYCrY", "UYVY", "uyvy422"},
    {101, "CbYACrYA", "UYAVYA", "yuva422p"},
    {102, "CbYCr", "UYV", "yuv444p"},
    {103, "CbYCrA", "UYVA", "yuva444p"},
}};

const Descriptor& descriptorOf(const Header& header) {
    const auto* found = std::ranges::find(descriptors, header.descriptor, &Descriptor::code);
    if (found == descriptors.end()) {
        throw DataError(fmt::format("DPX descriptor {} is not supported", header.descriptor));
    }
    return *found;
}

PixelFormat formatOf(const Descriptor& descriptor, uint32_t depth) {
    PixelFormat format = pixelFormatOf(descriptor.layout8);
    format.depth = depth;
    return format;
}

Shape storedShape(const Header& header) {
    checkPictureSize(header.pixelsPerLine, header.lineCount);
    if (!isValidDepth(header.depth))
        throw DataError(fmt::format("{}-bit DPX is not supported", header.depth));
    return {header.pixelsPerLine, header.lineCount, formatOf(descriptorOf(header), header.depth)};
}

Storage storageOf(const Header& header, const PixelFormat& format) {
    Storage storage = Storage::plain(format, header.bigEndian);
    if (!needsPacking(header.depth)) return storage;
    if (header.packing > filledB) {
        throw DataError(
            fmt::format("DPX packing {} is not defined for {} bits", header.packing, header.depth));
    }
    const uint32_t wordSwap = header.bigEndian ? 4 : 1;
    if (header.packing == packed) return {.pitch = header.depth, .swapBytes = wordSwap};
    if (header.depth == 12) {
        storage.shift = header.packing == filledA ? 4 : 0;
        return storage;
    }
    return {.pitch = 10,
            .shift = header.packing == filledA ? 2U : 0U,
            .swapBytes = wordSwap,
            .filled = true,
            .highFirst = format.model != ColorModel::Gray};
}

/// Whether a storage, read as words in the file's byte order, has each word's first datum highest.
bool startsHigh(const Storage& storage, const Header& header) {
    return storage.pitch % 8 == 0 ? header.bigEndian : storage.highFirst;
}

void checkSupported(const Header& header, const Storage& storage) {
    if (header.encoding == 1) throw DataError("run-length encoded (RLE) DPX is not supported");
    if (header.encoding != 0 && header.encoding != undefined16) {
        throw DataError(fmt::format("DPX encoding {} is not defined", header.encoding));
    }
    if (header.encryptionKey != 0 && header.encryptionKey != undefined32)
        throw DataError("encrypted DPX is not supported");
    // Descriptors 1 to 3 are red, green and blue alone; 7 is colour difference alone.
    const uint8_t second =
        header.elementCount > 1 && header.elementCount != undefined16 ? header.secondDescriptor : 0;
    if (header.descriptor <= 6 && ((second >= 1 && second <= 3) || second == 7)) {
        throw DataError("DPX with its colour components in separate elements is not supported");
    }
    if (header.dataSign == 1 && header.depth != 32) throw DataError("signed DPX samples are not supported");
    if (header.orientation > 7 && header.orientation != undefined16) {
        throw DataError(fmt::format("DPX orientation {} is not defined", header.orientation));
    }
    if (header.version == "V2.0HDR" && header.depth != 32 &&
        (header.datumDirection == 1) != startsHigh(storage, header)) {
        throw DataError("this datum mapping direction of V2.0HDR DPX (ST 268-2) is not supported");
    }
}

/// Settles where each row starts, given the bytes from the image offset to the end of the file.
void placeRows(Raster& raster, const Header& header, uint64_t available) {
    Packing& packing = raster.packing;
    Element& element = packing.elements.front();
    const uint32_t datums = element.datumsPerRow(raster.stored.format, raster.stored.width);
    const bool padded = header.linePadding != 0 && header.linePadding != undefined32;
    if (padded) {
        // Some writers count the bytes that complete the last word, and some do not.
        const uint64_t counted = packing.storage.bytesFor(datums) + header.linePadding;
        element.stride = counted % 4 == 0 && available == counted * raster.stored.height
                             ? counted
                             : element.stride + header.linePadding;
        raster.cases.push_back(fmt::format("{} bytes of end-of-line padding", header.linePadding));
    }
    packing.size = element.stride * (raster.stored.height - 1) + packing.storage.bytesFor(datums);
    if (padded) return;

    Packing unaligned = packing;
    removeRowAlignment(unaligned, raster.stored);
    const std::string_view vendor = continuousVendor(header);
    if (packing.storage.filled && !vendor.empty()) {
        packing = unaligned;
        raster.cases.push_back(fmt::format("{}: samples run across rows", vendor));
        return;
    }

    // A file that was cut short is too small for aligned rows too, so its size must be vouched for.
    const bool isWhole = header.fileSize == header.imageOffset + available;
    const bool fitsExactly = available == unaligned.size || available == roundUp(unaligned.size, 4);
    if (available < packing.size && available >= unaligned.size && (fitsExactly || isWhole)) {
        packing = unaligned;
        raster.cases.emplace_back("rows not aligned to words");
    }
}

void orient(Raster& raster, uint16_t orientation) {
    constexpr std::array<std::string_view, 8> names{"",
                                                    "right to left",
                                                    "bottom-up",
                                                    "right to left, bottom-up",
                                                    "columns downwards, from the left",
                                                    "columns downwards, from the right",
                                                    "columns upwards, from the left",
                                                    "columns upwards, from the right"};
    if (orientation == 0 || orientation == undefined16) return;
    const bool fromRight = (orientation & 1) != 0;
    const bool fromBottom = (orientation & 2) != 0;
    raster.turn.transposed = (orientation & 4) != 0;
    raster.turn.mirrored = raster.turn.transposed ? fromBottom : fromRight;
    raster.packing.bottomUp = raster.turn.transposed ? fromRight : fromBottom;
    raster.cases.push_back(fmt::format("orientation {} ({})", orientation, names.at(orientation)));
}

/// Lists what is irregular in a header and makes no difference to how it is read.
void noteOddities(std::vector<std::string>& cases, const Header& header, uint64_t fileSize) {
    if (header.version != "V1.0" && header.version != "V2.0") {
        cases.push_back(fmt::format("version '{}'", header.version));
    }
    if (header.encryptionKey != undefined32) {
        cases.push_back(fmt::format("encryption key {} ignored", header.encryptionKey));
    }
    if (!needsPacking(header.depth) && header.packing > filledB) {
        cases.push_back(fmt::format("packing {} read as plain", header.packing));
    }
    if (header.imageOffset < genericHeaderSize) {
        cases.push_back(fmt::format("image offset {} lies within the header", header.imageOffset));
    }
    if (header.elementOffset != header.imageOffset) {
        cases.push_back(fmt::format("element offset {} ignored", header.elementOffset));
    }
    if (header.fileSize != fileSize) cases.push_back(fmt::format("total size {} ignored", header.fileSize));
    if (header.elementCount > 1 && header.elementCount != undefined16) {
        cases.push_back(fmt::format("first of {} elements", header.elementCount));
    }
}

}  // namespace

Shape Raster::upright() const {
    if (!turn.transposed) return stored;
    Shape shape{stored.height, stored.width, stored.format};
    std::swap(shape.format.chromaShiftX, shape.format.chromaShiftY);
    return shape;
}

std::string_view continuousVendor(const Header& header) {
    if (header.creator.starts_with("Lasergraphics Inc.")) return "Lasergraphics";
    if (header.creator.starts_with("DIAMANT-Film")) return "DIAMANT-Film";
    if (header.inputDevice.starts_with("Scanity")) return "Scanity";
    return {};
}

Packing standardPacking(const Header& header) {
    const Shape stored = storedShape(header);
    const Storage storage = storageOf(header, stored.format);
    Element element{.slots = slotsOf(descriptorOf(header).slots, stored.format)};
    element.stride = roundUp(storage.bytesFor(element.datumsPerRow(stored.format, stored.width)), 4);
    return {.storage = storage, .elements = {element}, .size = element.stride * stored.height};
}

void removeRowAlignment(Packing& packing, const Shape& stored) {
    Element& element = packing.elements.front();
    const uint64_t datums = element.datumsPerRow(stored.format, stored.width);
    element.stride = packing.storage.bytesFor(datums);
    packing.size = packing.storage.bytesFor(datums * stored.height);
    packing.continuous = packing.storage.endsWithinWord(datums);
}

Raster locateRaster(const Header& header, uint64_t fileSize) {
    Raster raster{.stored = storedShape(header), .packing = standardPacking(header)};
    checkSupported(header, raster.packing.storage);
    const uint64_t available = fileSize - std::min<uint64_t>(header.imageOffset, fileSize);
    placeRows(raster, header, available);
    raster.packing.elements.front().offset = header.imageOffset;
    raster.packing.size += header.imageOffset;
    if (raster.packing.size > fileSize) {
        throw DataError(fmt::format("the file is cut short: it has {} bytes and its {}x{} picture needs {}",
                                    fileSize, header.pixelsPerLine, header.lineCount, raster.packing.size));
    }
    orient(raster, header.orientation);
    noteOddities(raster.cases, header, fileSize);
    if (header.elementCount <= 1 && fileSize > roundUp(raster.packing.size, 4)) {
        raster.cases.push_back(fmt::format("{} bytes after the picture", fileSize - raster.packing.size));
    }
    return raster;
}

std::optional<uint8_t> descriptorFor(const PixelFormat& format) {
    for (const Descriptor& descriptor : descriptors) {
        if (formatOf(descriptor, format.depth) == format) return descriptor.code;
    }
    return std::nullopt;
}

bool isValidDepth(uint32_t depth) {
    return depth == 8 || needsPacking(depth) || depth == 16 || depth == 32;
}

bool needsPacking(uint32_t depth) {
    return depth == 10 || depth == 12;
}

std::string layoutOf(const Header& header, const PixelFormat& format) {
    const std::string_view layout8 = descriptorOf(header).layout8;
    if (pixelFormatOf(layout8) == format) return std::string(layout8);
    std::string layout = defaultLayout(format);
    if (format.depth < 16 || format.model == ColorModel::YCbCr) return layout;
    if (format.depth == 16 && format.model == ColorModel::Rgb) layout = format.alpha ? "rgba64le" : "rgb48le";
    if (header.bigEndian) layout.replace(layout.size() - 2, 2, "be");
    return layout;
}

std::string storageName(const Header& header) {
    constexpr std::array<std::string_view, 3> packings{", packed", ", filled A", ", filled B"};
    return fmt::format("{}, {}{}, {}-endian", descriptorOf(header).name,
                       header.depth == 32 ? "float" : fmt::format("{} bits", header.depth),
                       needsPacking(header.depth) ? packings.at(header.packing) : "",
                       header.bigEndian ? "big" : "little");
}

}  // namespace vulcine::dpx
