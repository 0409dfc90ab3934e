#include "media/exr.hpp"

#include <algorithm>
#include <cstring>
#include <sstream>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <fmt/format.h>

#include "media/fallback.hpp"
#include "media/stream_mapping.hpp"

namespace vulcine::media {
namespace {

// What a frame has no field for travels in these tags.
constexpr const char* windowsTag = "EXR_WINDOWS";  // The data window's corner, then the display window.
constexpr const char* chromaticitiesTag = "EXR_CHROMATICITIES";
constexpr int linearTransfer = 8;  // In H.273.

class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(Bytes bytes) : IStream("OpenEXR"), bytes_(std::move(bytes)) {}

    bool read(char* into, int count) override {
        if (position_ > bytes_.size() || std::cmp_greater(count, bytes_.size() - position_)) {
            throw Iex::InputExc("the file is cut short");
        }
        std::memcpy(into, bytes_.data() + position_, count);
        position_ += count;
        return position_ < bytes_.size();
    }
    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = position; }

private:
    Bytes bytes_;
    uint64_t position_ = 0;
};

/// Calls `use` with the file's only part.
template <class Use>
void withPart(const Bytes& file, Use use) {
    try {
        Imf::Header::setMaxImageSize(maxPictureSide, maxPictureSide);
        Imf::Header::setMaxTileSize(maxPictureSide, maxPictureSide);
        MemoryStream stream(file);
        Imf::MultiPartInputFile parts(stream, 0, false);
        const Imf::Header& header = parts.header(0);
        if (parts.parts() != 1 || (header.hasType() && Imf::isDeepData(header.type()))) {
            throw DataError("OpenEXR with several parts or deep samples is not supported");
        }
        Imf::InputPart part(parts, 0);
        use(part);
    } catch (const Iex::BaseExc& error) {
        throw DataError(error.what());
    }
}

/// In the order of the planes.
std::vector<std::string> channelsOf(const PixelFormat& format) {
    auto names = format.model == ColorModel::Rgb ? std::vector<std::string>{"G", "B", "R"}
                                                 : std::vector<std::string>{"Y"};
    if (format.alpha) names.emplace_back("A");
    return names;
}

/// 32-bit if any channel is, which loses nothing of the others.
PixelFormat formatOf(const Imf::ChannelList& channels) {
    PixelFormat format{.model = channels.findChannel("Y") != nullptr ? ColorModel::Gray : ColorModel::Rgb,
                       .depth = 16,
                       .alpha = channels.findChannel("A") != nullptr};
    std::vector<std::string> names;
    bool plain = true;
    for (auto entry = channels.begin(); entry != channels.end(); ++entry) {
        const Imf::Channel& channel = entry.channel();
        names.emplace_back(entry.name());
        plain = plain && channel.type != Imf::UINT && channel.xSampling == 1 && channel.ySampling == 1;
        if (channel.type == Imf::FLOAT) format.depth = 32;
    }
    if (!plain || !std::ranges::is_permutation(names, channelsOf(format))) {
        throw DataError(fmt::format(
            "its channels are {}; a frame holds only floats named R, G, B or Y, and A, at full resolution",
            fmt::join(names, ", ")));
    }
    format.half = format.depth == 16;
    return format;
}

VideoInfo pictureOf(const Imf::Header& header) {
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    checkPictureSize(data.size().x + 1, data.size().y + 1);
    VideoInfo video{.codec = "rawvideo"};
    video.width = data.size().x + 1;
    video.height = data.size().y + 1;
    video.format = formatOf(header.channels());
    video.layout = defaultLayout(video.format);
    if (data != display || data.min != Imath::V2i(0)) {
        video.tags[windowsTag] = fmt::format("{} {} {} {} {} {}", data.min.x, data.min.y, display.min.x,
                                             display.min.y, display.max.x, display.max.y);
    }
    return video;
}

std::string tagOf(const VideoInfo& video, const char* name) {
    return video.tags.contains(name) ? video.tags.at(name) : "";
}

/// Points at a packet in the video's default layout, where only grey with alpha is interleaved.
Imf::FrameBuffer frameBufferOf(const VideoInfo& video, const Bytes& pixels, const Imath::Box2i& window) {
    const PixelFormat& format = video.format;
    const size_t sample = format.bytesPerSample();
    const bool interleaved = format.model == ColorModel::Gray;
    const size_t step = interleaved ? sample * format.planeCount() : sample;
    Imf::FrameBuffer buffer;
    const uint8_t* start = pixels.data();
    for (const std::string& name : channelsOf(format)) {
        buffer.insert(name, Imf::Slice::Make(format.half ? Imf::HALF : Imf::FLOAT, start, window, step,
                                             step * video.width));
        start += interleaved ? sample : sample * video.width * video.height;
    }
    return buffer;
}

void readAttributes(const Imf::Header& header, VideoInfo& video) {
    video.color.transfer = linearTransfer;
    video.sampleAspect = fromAv(av_d2q(header.pixelAspectRatio(), 1 << 16));
    if (Imf::hasFramesPerSecond(header)) {
        video.frameRate = {Imf::framesPerSecond(header).n, static_cast<int>(Imf::framesPerSecond(header).d)};
    }
    if (Imf::hasTimeCode(header)) {
        const Imf::TimeCode& code = Imf::timeCode(header);
        video.timecode = {code.hours(), code.minutes(), code.seconds(), code.frame(), code.dropFrame()};
    }
    if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities& c = Imf::chromaticities(header);
        video.tags[chromaticitiesTag] = fmt::format("{} {} {} {} {} {} {} {}", c.red.x, c.red.y, c.green.x,
                                                    c.green.y, c.blue.x, c.blue.y, c.white.x, c.white.y);
    }
}

void noteOtherAttributes(const Imf::Header& header, Journal& journal) {
    const Imf::Header required;
    const std::set<std::string> known{"chromaticities", "framesPerSecond", "timeCode",
                                      "type",           "tiles",           "chunkCount"};
    std::vector<std::string> others;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (required.find(entry.name()) == required.end() && !known.contains(entry.name()))
            others.emplace_back(entry.name());
    }
    if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL)
        others.emplace_back("reduced levels");
    if (!others.empty())
        journal.note(
            fmt::format("of the OpenEXR header, these are not carried: {}", fmt::join(others, ", ")));
}

Imf::Header headerOf(const VideoInfo& video, int64_t index) {
    const Imath::V2i last(static_cast<int>(video.width) - 1, static_cast<int>(video.height) - 1);
    Imf::Header header(last.x + 1, last.y + 1,
                       video.sampleAspect.known() ? static_cast<float>(video.sampleAspect.value()) : 1);
    Imath::V2i corner;
    Imath::Box2i display;
    std::istringstream windows(tagOf(video, windowsTag));
    if (windows >> corner.x >> corner.y >> display.min.x >> display.min.y >> display.max.x >> display.max.y) {
        header.dataWindow() = {corner, corner + last};
        header.displayWindow() = display;
    }
    Imf::Chromaticities c;
    std::istringstream primaries(tagOf(video, chromaticitiesTag));
    if (primaries >> c.red.x >> c.red.y >> c.green.x >> c.green.y >> c.blue.x >> c.blue.y >> c.white.x >>
        c.white.y) {
        Imf::addChromaticities(header, c);
    }
    Imf::addFramesPerSecond(header, Imf::Rational(video.frameRate.num, video.frameRate.den));
    // The attribute has no room for frame numbers over 29.
    if (video.timecode && video.frameRate.value() <= 30) {
        const Timecode code = video.timecode->advanced(index, video.frameRate);
        Imf::addTimeCode(header,
                         Imf::TimeCode(code.hours, code.minutes, code.seconds, code.frames, code.dropFrame));
    }
    for (const std::string& name : channelsOf(video.format)) {
        header.channels().insert(name, Imf::Channel(video.format.half ? Imf::HALF : Imf::FLOAT));
    }
    return header;
}

}  // namespace

void describeExr(Reel& reel, const Bytes& file, Journal& journal) {
    withPart(file, [&](Imf::InputPart& part) {
        reel.video = pictureOf(part.header());
        readAttributes(part.header(), reel.video);
        noteOtherAttributes(part.header(), journal);
    });
}

Bytes decodeExr(const Bytes& file, const VideoInfo& video, const Allocator& allocate) {
    Bytes pixels;
    withPart(file, [&](Imf::InputPart& part) {
        const VideoInfo own = pictureOf(part.header());
        checkSameLayout(own.width, own.height, own.layout, video);
        if (tagOf(own, windowsTag) != tagOf(video, windowsTag)) {
            throw DataError("its data or display window differs from the first frame's");
        }
        const Imath::Box2i& window = part.header().dataWindow();
        pixels = allocate(layoutSize(video.layout, video.width, video.height));
        part.setFrameBuffer(frameBufferOf(video, pixels, window));
        part.readPixels(window.min.y, window.max.y);
    });
    return pixels;
}

Bytes encodeExr(const VideoInfo& video, const Bytes& pixels, int64_t index) {
    const Imf::Header header = headerOf(video, index);
    Imf::StdOSStream stream;
    {
        Imf::OutputFile output(stream, header, 0);
        output.setFrameBuffer(frameBufferOf(video, pixels, header.dataWindow()));
        output.writePixels(static_cast<int>(video.height));
    }
    const auto file = std::make_shared<std::string>(stream.str());
    return {{reinterpret_cast<uint8_t*>(file->data()), file->size()}, file};
}

}  // namespace vulcine::media
