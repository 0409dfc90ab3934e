#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "codecs/dpx/codec.hpp"
#include "codecs/dpx/raster.hpp"
#include "codecs/dpx/tags.hpp"
#include "vulcine/error.hpp"

namespace vulcine::dpx {
namespace {

/// The smallest format that DPX holds at this width and that has no less of anything.
PixelFormat storableFormat(PixelFormat format, uint32_t width) {
    if (std::exchange(format.half, false)) format.depth = 32;
    while (format.depth < 32 && !isValidDepth(format.depth)) ++format.depth;
    if (format.model == ColorModel::Gray && format.alpha) format.model = ColorModel::Rgb;
    format.chromaShiftX = format.chromaShiftX > 0 && width % 2 == 0 ? 1 : 0;
    format.chromaShiftY = 0;
    return format;
}

uint8_t chooseDescriptor(const VideoInfo& stream) {
    if (stream.format.model == ColorModel::Bayer)
        throw UsageError("DPX cannot hold " + defaultLayout(stream.format));
    const PixelFormat storable = storableFormat(stream.format, stream.width);
    const std::optional<uint8_t> descriptor = descriptorFor(stream.format);
    if (descriptor && storable == stream.format) return *descriptor;
    const bool widthMatters = storableFormat(stream.format, 2) == stream.format;
    throw UsageError(fmt::format("DPX cannot hold {}{}; --pix-fmt {} loses no depth or resolution",
                                 defaultLayout(stream.format), widthMatters ? " of odd width" : "",
                                 defaultLayout(storable)));
}

/// What the headers of all frames have in common.
Header commonHeader(const VideoInfo& stream, const Settings& settings) {
    constexpr std::array packings{filledA, filledB, packed};
    const uint16_t packing =
        packings.at(chooseSetting(settings, "packing", {"filled-a", "filled-b", "packed"}));
    Header header{.bigEndian = chooseSetting(settings, "byte-order", {"big", "little"}) == 0,
                  .creator = "Vulcine",
                  .pixelsPerLine = stream.width,
                  .lineCount = stream.height,
                  .descriptor = chooseDescriptor(stream),
                  .depth = static_cast<uint8_t>(stream.format.depth),
                  .packing = needsPacking(stream.format.depth) ? packing : packed};
    writeColor(stream, header);
    return header;
}

Packing choosePacking(const Header& header, const VideoInfo& stream) {
    Packing packing = standardPacking(header);
    // FFmpeg reads this one format as if its rows were never aligned.
    if (stream.format == pixelFormatOf("yuv444p")) {
        removeRowAlignment(packing, {stream.width, stream.height, stream.format});
    }
    return packing;
}

class DpxEncoder : public CodecEncoder {
public:
    DpxEncoder(gpu::Context& context, const VideoInfo& stream, Header header)
        : context_(context),
          stream_(stream),
          header_(std::move(header)),
          packing_(choosePacking(header_, stream)) {
        header_.fileSize = std::min<uint64_t>(fullHeaderSize + packing_.size, undefined32);
    }

    gpu::BatchPlan plan() const override { return packingPlan(packing_.size, packing_.size); }

    std::vector<CodedFrame> encode(std::span<const Frame> frames, uint64_t firstIndex) override {
        std::vector<CodedFrame> files;
        for (const gpu::Buffer& body : packFrames(context_, packing_, frames)) {
            Header header = header_;
            writeTiming(stream_, firstIndex + files.size(), header);
            files.push_back({writeHeader(header), body});
        }
        return files;
    }

private:
    gpu::Context& context_;
    VideoInfo stream_;
    Header header_;
    Packing packing_;
};

}  // namespace

std::unique_ptr<CodecEncoder> makeEncoder(gpu::Context& context, VideoInfo& stream,
                                          const Settings& settings) {
    const Header header = commonHeader(stream, settings);
    stream.layout = layoutOf(header, stream.format);
    stream.details["storage"] = storageName(header);
    return std::make_unique<DpxEncoder>(context, stream, header);
}

}  // namespace vulcine::dpx
