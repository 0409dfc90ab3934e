#include "picture/layouts.hpp"

#include <array>
#include <map>

#include <fmt/format.h>

#include "vulcine/error.hpp"

namespace vulcine {
namespace {

/// The slots of each element, as letters.
using Letters = std::vector<std::string_view>;

struct Layout {
    PixelFormat format;
    Letters elements;
    Storage storage;
};

using Layouts = std::map<std::string, Layout, std::less<>>;

struct Subsampling {
    std::string_view name;
    uint32_t shiftX;
    uint32_t shiftY;
};

constexpr std::array<Subsampling, 6> subsamplings{
    {{"444", 0, 0}, {"422", 1, 0}, {"420", 1, 1}, {"440", 0, 1}, {"411", 2, 0}, {"410", 2, 2}}};

PixelFormat rgb(uint32_t depth, bool alpha = false) {
    return {ColorModel::Rgb, depth, alpha};
}

PixelFormat ycbcr(uint32_t depth, uint32_t shiftX, uint32_t shiftY, bool alpha = false) {
    return {ColorModel::YCbCr, depth, alpha, shiftX, shiftY};
}

/// The name of a format's plainest layout, without the byte order.
std::string plainName(const PixelFormat& format) {
    const std::string depth = format.isFloat()    ? fmt::format("f{}", format.depth)
                              : format.depth == 8 ? ""
                                                  : std::to_string(format.depth);
    const std::string_view alpha = format.alpha ? "a" : "";
    if (format.model == ColorModel::Bayer) return "bayer_rggb" + std::to_string(format.depth);
    if (format.model == ColorModel::Rgb) return fmt::format("gbr{}p{}", alpha, depth);
    if (format.model == ColorModel::Gray) {
        return format.alpha ? "ya" + (depth.empty() ? "8" : depth) : "gray" + depth;
    }
    for (const Subsampling& subsampling : subsamplings) {
        if (subsampling.shiftX == format.chromaShiftX && subsampling.shiftY == format.chromaShiftY) {
            return fmt::format("yuv{}{}p{}", alpha, subsampling.name, depth);
        }
    }
    throw UsageError(fmt::format("no pixel format has one chroma sample for {}x{} pixels",
                                 1U << format.chromaShiftX, 1U << format.chromaShiftY));
}

Letters plainElements(const PixelFormat& format) {
    if (format.planeCount() <= 2) return {format.alpha ? "YA" : "Y"};
    Letters elements = format.model == ColorModel::Rgb ? Letters{"G", "B", "R"} : Letters{"Y", "U", "V"};
    if (format.alpha) elements.emplace_back("A");
    return elements;
}

/// Adds a little-endian layout and, where byte order matters, its names with `le` and `be`.
void add(Layouts& layouts, const std::string& name, Layout layout) {
    layouts[name] = layout;
    if (layout.format.depth == 8) return;
    layouts[name + "le"] = layout;
    layout.storage.swapBytes = layout.storage.filled ? 4 : layout.format.bytesPerSample();
    layouts[name + "be"] = layout;
}

void add(Layouts& layouts, const std::string& name, const PixelFormat& format, const Letters& elements) {
    add(layouts, name, {format, elements, Storage::plain(format, false)});
}

/// Adds a layout whose samples are in the high bits of 16.
void addHigh(Layouts& layouts, const std::string& name, const PixelFormat& format, const Letters& elements) {
    add(layouts, name, {format, elements, {.pitch = 16, .shift = 16 - format.depth}});
}

void addPlain(Layouts& layouts) {
    const auto addFormat = [&](const PixelFormat& format) {
        add(layouts, plainName(format), format, plainElements(format));
    };
    for (const uint32_t depth : {8, 9, 10, 11, 12, 13, 14, 15, 16, 32}) {
        for (const bool alpha : {false, true}) {
            addFormat({ColorModel::Gray, depth, alpha});
            addFormat(rgb(depth, alpha));
            for (const Subsampling& chroma : subsamplings) {
                addFormat(ycbcr(depth, chroma.shiftX, chroma.shiftY, alpha));
            }
        }
    }
    for (const ColorModel model : {ColorModel::Gray, ColorModel::Rgb}) {
        for (const bool alpha : {false, true})
            addFormat({.model = model, .depth = 16, .alpha = alpha, .half = true});
    }
    addFormat({ColorModel::Bayer, 16});
    layouts["gray8"] = layouts["gray"];
    for (const Subsampling& chroma : subsamplings) {
        layouts[fmt::format("yuvj{}p", chroma.name)] = layouts[fmt::format("yuv{}p", chroma.name)];
    }
}

void addInterleavedRgb(Layouts& layouts) {
    add(layouts, "rgb24", rgb(8), {"RGB"});
    add(layouts, "bgr24", rgb(8), {"BGR"});
    add(layouts, "rgba", rgb(8, true), {"RGBA"});
    add(layouts, "bgra", rgb(8, true), {"BGRA"});
    add(layouts, "argb", rgb(8, true), {"ARGB"});
    add(layouts, "abgr", rgb(8, true), {"ABGR"});
    add(layouts, "rgb0", rgb(8), {"RGBX"});
    add(layouts, "bgr0", rgb(8), {"BGRX"});
    add(layouts, "0rgb", rgb(8), {"XRGB"});
    add(layouts, "0bgr", rgb(8), {"XBGR"});
    add(layouts, "rgb48", rgb(16), {"RGB"});
    add(layouts, "bgr48", rgb(16), {"BGR"});
    add(layouts, "rgba64", rgb(16, true), {"RGBA"});
    add(layouts, "bgra64", rgb(16, true), {"BGRA"});
    add(layouts, "rgbf16", {.model = ColorModel::Rgb, .depth = 16, .half = true}, {"RGB"});
    add(layouts, "rgbaf16", {.model = ColorModel::Rgb, .depth = 16, .alpha = true, .half = true}, {"RGBA"});
    add(layouts, "rgbf32", rgb(32), {"RGB"});
    add(layouts, "rgbaf32", rgb(32, true), {"RGBA"});
    add(layouts, "x2rgb10", {rgb(10), {"BGR"}, {.pitch = 10, .filled = true}});
    add(layouts, "x2bgr10", {rgb(10), {"RGB"}, {.pitch = 10, .filled = true}});
}

void addInterleavedYCbCr(Layouts& layouts) {
    add(layouts, "uyvy422", ycbcr(8, 1, 0), {"UYVY"});
    add(layouts, "yuyv422", ycbcr(8, 1, 0), {"YUYV"});
    add(layouts, "yvyu422", ycbcr(8, 1, 0), {"YVYU"});
    add(layouts, "nv12", ycbcr(8, 1, 1), {"Y", "UV"});
    add(layouts, "nv21", ycbcr(8, 1, 1), {"Y", "VU"});
    add(layouts, "nv16", ycbcr(8, 1, 0), {"Y", "UV"});
    add(layouts, "nv20", ycbcr(10, 1, 0), {"Y", "UV"});
    add(layouts, "nv24", ycbcr(8, 0, 0), {"Y", "UV"});
    add(layouts, "nv42", ycbcr(8, 0, 0), {"Y", "VU"});
    add(layouts, "vuya", ycbcr(8, 0, 0, true), {"VUYA"});
    add(layouts, "ayuv64", ycbcr(16, 0, 0, true), {"AYUV"});
    for (const uint32_t depth : {10, 12, 16}) {
        addHigh(layouts, fmt::format("p0{}", depth), ycbcr(depth, 1, 1), {"Y", "UV"});
        addHigh(layouts, fmt::format("p2{}", depth), ycbcr(depth, 1, 0), {"Y", "UV"});
        addHigh(layouts, fmt::format("p4{}", depth), ycbcr(depth, 0, 0), {"Y", "UV"});
        addHigh(layouts, fmt::format("y2{}", depth), ycbcr(depth, 1, 0), {"YUYV"});
    }
}

const Layouts& allLayouts() {
    static const Layouts all = [] {
        Layouts layouts;
        addPlain(layouts);
        addInterleavedRgb(layouts);
        addInterleavedYCbCr(layouts);
        return layouts;
    }();
    return all;
}

const Layout& findLayout(std::string_view name) {
    const auto found = allLayouts().find(name);
    if (found == allLayouts().end()) throw UsageError(fmt::format("unknown pixel format '{}'", name));
    return found->second;
}

}  // namespace

PixelFormat pixelFormatOf(std::string_view layout) {
    return findLayout(layout).format;
}

bool isLayout(std::string_view name) {
    return allLayouts().contains(name);
}

std::string defaultLayout(const PixelFormat& format) {
    return plainName(format) + (format.depth > 8 ? "le" : "");
}

size_t layoutSize(std::string_view layout, uint32_t width, uint32_t height) {
    return layoutPacking(layout, width, height).size;
}

std::vector<uint32_t> slotsOf(std::string_view letters, const PixelFormat& format) {
    const std::string_view planes = format.model == ColorModel::Rgb ? "GBR" : "YUV";
    std::vector<uint32_t> slots;
    for (const char letter : letters) {
        if (letter == 'X') {
            slots.push_back(Element::filler);
        } else {
            slots.push_back(letter == 'A' ? format.planeCount() - 1 : planes.find(letter));
        }
    }
    return slots;
}

Packing layoutPacking(std::string_view layout, uint32_t width, uint32_t height) {
    const auto& [format, elements, storage] = findLayout(layout);
    Packing packing{.storage = storage};
    for (const std::string_view letters : elements) {
        Element element{.slots = slotsOf(letters, format), .offset = packing.size};
        element.stride = storage.bytesFor(element.datumsPerRow(format, width));
        packing.size += element.stride * element.rowCount(format, height);
        packing.elements.push_back(element);
    }
    return packing;
}

void checkLayoutHolds(std::string_view layout, const PixelFormat& format) {
    if (pixelFormatOf(layout) != format) {
        throw UsageError(
            fmt::format("a {} picture must be converted to be stored as {}", defaultLayout(format), layout));
    }
}

void checkLayoutSize(std::string_view layout, uint32_t width, uint32_t height, size_t size) {
    const size_t expected = layoutSize(layout, width, height);
    if (size != expected) {
        throw DataError(
            fmt::format("a {}x{} {} picture has {} bytes, not {}", width, height, layout, expected, size));
    }
}

}  // namespace vulcine
