// Collects bands in a picture on the device, and codes each row of slices once all that it depends on is
// there.

#include <algorithm>

#include <fmt/format.h>

#include "codecs/vc2/data_units.hpp"
#include "codecs/vc2/slice_encoding.hpp"
#include "gpu/transfer.hpp"
#include "vulcine/bands.hpp"

namespace vulcine {
namespace {

Settings settingsFor(const VideoInfo& stream, Settings settings) {
    if (stream.codec != "vc2") throw UsageError(stream.codec + " cannot be coded in bands");
    for (const auto& [name, value] : settings) {
        if (std::ranges::count(vc2::codec().info.settings, name, &CodecInfo::Setting::name) == 0)
            throw UsageError(fmt::format("vc2 has no setting '{}'", name));
    }
    checkPictureSize(stream.width, stream.height);
    if (stream.format.depth == 0) throw UsageError("an encoder needs the stream's pixel format");
    chooseSetting(settings, "fragments", {"yes"});
    settings["fragments"] = "yes";
    return settings;
}

gpu::Buffer rowsOf(const Frame& frame, uint32_t plane, uint32_t top, uint32_t count) {
    const auto& [address, stride] = frame.planes[plane];
    const uint32_t shift = frame.format.shiftY(plane);
    return frame.memory->slice(address - frame.memory->address() + uint64_t{top >> shift} * stride,
                               uint64_t{count >> shift} * stride);
}

std::vector<Bytes> splitUnits(Bytes bytes) {
    std::vector<Bytes> units;
    while (const auto info = vc2::readParseInfo(bytes)) {
        const size_t size = std::max(info->size, vc2::parseInfoBytes);
        units.push_back(bytes.slice(0, size));
        bytes = bytes.slice(size, bytes.size() - size);
    }
    return units;
}

}  // namespace

class BandEncoder::Impl {
public:
    Impl(Device device, VideoInfo stream, const EncoderOptions& options)
        : device_(std::move(device)),
          stream_(std::move(stream)),
          encoder_(device_.context(), stream_, settingsFor(stream_, options.settings),
                   vc2::SliceEncoder::Delivery::Bands),
          picture_(
              allocateFrame(device_.context(), stream_.width, encoder_.layout().height(), stream_.format)),
          source_{pictureOf(picture_), 0} {
        source_.coefficients = device_.context().allocate(encoder_.layout().coefficientBytes());
    }

    std::vector<Bytes> send(const Frame& band) {
        check(band);
        gpu::Commands commands(device_.context());
        for (uint32_t plane = 0; plane < vc2::componentCount; ++plane)
            commands.copy(rowsOf(band, plane, 0, band.height), rowsOf(picture_, plane, rows_, band.height));
        commands.barrier();
        const std::vector<gpu::Buffer> coded =
            encoder_.encode(commands, {&source_, 1}, {rows_, rows_ + band.height});
        rows_ = (rows_ + band.height) % picture_.height;
        if (rows_ == 0) ++source_.number;
        return coded.empty() ? std::vector<Bytes>() : splitUnits(gpu::download(device_.context(), coded[0]));
    }

    const VideoInfo& info() const { return stream_; }

private:
    void check(const Frame& band) const {
        if (!band.memory || band.height == 0) throw UsageError("the band holds no rows");
        if (band.width != picture_.width || band.format != picture_.format ||
            band.planes[0].stride != picture_.planes[0].stride)
            throw UsageError("a band must have the stream's width and format");
        if (band.height > picture_.height - rows_)
            throw UsageError(fmt::format("the band has {} rows, and the picture {} left", band.height,
                                         picture_.height - rows_));
        if (band.height % (1U << band.format.chromaShiftY) != 0)
            throw UsageError("a band of 4:2:0 must have an even number of rows");
    }

    Device device_;
    VideoInfo stream_;
    vc2::SliceEncoder encoder_;
    Frame picture_;
    vc2::SourcePicture source_;
    uint32_t rows_ = 0;  ///< Of the picture, so far.
};

BandEncoder::BandEncoder(const Device& device, const VideoInfo& stream, const EncoderOptions& options)
    : impl_(std::make_unique<Impl>(device, stream, options)) {}
BandEncoder::BandEncoder(BandEncoder&&) noexcept = default;
BandEncoder& BandEncoder::operator=(BandEncoder&&) noexcept = default;
BandEncoder::~BandEncoder() = default;

std::vector<Bytes> BandEncoder::send(const Frame& band) {
    return impl_->send(band);
}

const VideoInfo& BandEncoder::info() const {
    return impl_->info();
}

}  // namespace vulcine
