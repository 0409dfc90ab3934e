#include "codecs/tiff/codec.hpp"

#include <climits>
#include <numeric>

#include <fmt/format.h>

#include "codecs/tiff/raster.hpp"
#include "picture/frames.hpp"

namespace vulcine::tiff {
namespace {

/// The layout to which FFmpeg decodes such a file.
std::string layoutOf(const PixelFormat& format, bool planar, bool bigEndian) {
    std::string layout = defaultLayout(format);
    if (format.model == ColorModel::Rgb && !planar && !format.isFloat()) {
        if (format.depth == 8) return format.alpha ? "rgba" : "rgb24";
        layout = format.alpha ? "rgba64le" : "rgb48le";
    }
    if (format.depth > 8 && bigEndian) layout.replace(layout.size() - 2, 2, "be");
    return layout;
}

/// Pixels are as much wider than high as there are fewer of them in a unit of length.
Rational aspectOf(const Directory& directory) {
    const std::vector<uint32_t> across = directory.numbers(Tag::XResolution);
    const std::vector<uint32_t> down = directory.numbers(Tag::YResolution);
    if (across.size() != 2 || down.size() != 2) return {};
    const uint64_t num = uint64_t{down[0]} * across[1];
    const uint64_t den = uint64_t{down[1]} * across[0];
    const uint64_t divisor = std::gcd(num, den);
    if (num == 0 || den == 0 || std::max(num, den) / divisor > INT_MAX) return {};
    return {static_cast<int>(num / divisor), static_cast<int>(den / divisor)};
}

void describe(VideoInfo& stream, std::span<const uint8_t> file) {
    const Directory directory(file);
    const Raster raster = locateRaster(directory, file.size());
    const bool planar = raster.bands.front().packing.elements.size() > 1;
    stream.width = raster.width;
    stream.height = raster.height;
    stream.format = raster.format;
    stream.layout = layoutOf(raster.format, planar, directory.bigEndian());
    if (!stream.sampleAspect.known()) stream.sampleAspect = aspectOf(directory);
    stream.details["storage"] = fmt::format("uncompressed, {}, {}-endian", planar ? "planar" : "interleaved",
                                            directory.bigEndian() ? "big" : "little");
    std::vector<std::string> cases;
    if (const uint32_t orientation = directory.number(Tag::Orientation, 1); orientation != 1) {
        cases.push_back(fmt::format("orientation {} not applied", orientation));
    }
    if (directory.hasNext() || directory.has(Tag::SubDirectories))
        cases.emplace_back("only the first picture is read");
    if (!cases.empty()) stream.details["case"] = fmt::to_string(fmt::join(cases, "; "));
}

/// Some of a frame's rows, in the same memory.
Frame rowsOf(Frame frame, const Band& band) {
    frame.height = band.rowCount;
    for (Frame::Plane& plane : frame.planes) plane.address += uint64_t{plane.stride} * band.firstRow;
    return frame;
}

class TiffDecoder : public CodecDecoder {
public:
    TiffDecoder(gpu::Context& context, VideoInfo stream) : context_(context), stream_(std::move(stream)) {}

    gpu::BatchPlan plan() const override {
        return packingPlan(frameBytes(stream_.width, stream_.height, stream_.format), 0);
    }

    std::any parse(std::span<const uint8_t> file) const override {
        Raster raster = locateRaster(Directory(file), file.size());
        checkSamePicture(stream_, raster.width, raster.height, raster.format);
        return raster;
    }

    void decode(std::span<DecodeTask> tasks) override {
        gpu::Commands commands(context_);
        for (const DecodeTask& task : tasks) {
            for (const Band& band : std::any_cast<const Raster&>(task.header).bands) {
                recordUnpack(commands, band.packing, task.packet, rowsOf(task.frame, band));
            }
        }
        commands.run();
    }

private:
    gpu::Context& context_;
    VideoInfo stream_;
};

std::unique_ptr<CodecDecoder> makeDecoder(gpu::Context& context, const VideoInfo& stream) {
    return std::make_unique<TiffDecoder>(context, stream);
}

}  // namespace

const Codec& codec() {
    static const Codec tiff{{"tiff"}, describe, makeDecoder, nullptr};
    return tiff;
}

}  // namespace vulcine::tiff
