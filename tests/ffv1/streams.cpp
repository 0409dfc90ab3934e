#include "ffv1/streams.hpp"

#include <cstring>

#include <fmt/format.h>

namespace vulcine::test {
namespace {

constexpr size_t bitmapHeaderSize = 40;

Data join(const std::vector<Data>& parts) {
    Data joined;
    for (const Data& part : parts) joined.insert(joined.end(), part.begin(), part.end());
    return joined;
}

Data text(const std::string& characters) {
    return {characters.begin(), characters.end()};
}

Data words(const std::vector<uint32_t>& values) {
    Data bytes(4 * values.size());
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

Data chunk(const std::string& name, const std::vector<Data>& parts) {
    const Data body = join(parts);
    return join({text(name), words({static_cast<uint32_t>(body.size())}), body, Data(body.size() % 2)});
}

uint32_t wordAt(const Data& file, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &file.at(offset), sizeof word);
    return word;
}

}  // namespace

Data Clip::joined() const {
    return join(pictures);
}

Clip makeClip(uint32_t width, uint32_t height, const std::string& layout, size_t frames, Content content) {
    Clip clip{width, height, pixelFormatOf(layout)};
    for (uint32_t seed = 0; seed < frames; ++seed) {
        clip.pictures.push_back(makePicture(width, height, clip.format, content, seed));
    }
    return clip;
}

Stream encode(const Clip& clip, const Settings& settings, VideoInfo tags) {
    tags.codec = "ffv1";
    tags.width = clip.width;
    tags.height = clip.height;
    tags.format = clip.format;
    Encoder encoder(device(), tags, {settings});
    std::vector<Frame> frames;
    for (const Data& picture : clip.pictures) {
        frames.push_back(
            upload(device(), toBytes(picture), clip.width, clip.height, defaultLayout(clip.format)));
    }
    const VideoInfo& info = encoder.info();
    Stream stream{
        {.codec = "ffv1", .width = info.width, .height = info.height, .configuration = info.configuration}};
    stream.packets = encodeAll(encoder, frames);
    return stream;
}

std::vector<Frame> decodeFrames(const Stream& stream, const DecoderOptions& options) {
    Decoder decoder(device(), stream.info, options);
    return decodeAll(decoder, stream.packets);
}

Data pixelsOf(const Frame& frame) {
    return toData(download(device(), frame, defaultLayout(frame.format)));
}

Data decode(const Stream& stream, const DecoderOptions& options) {
    std::vector<Data> pictures;
    for (const Frame& frame : decodeFrames(stream, options)) pictures.push_back(pixelsOf(frame));
    return join(pictures);
}

void writeAvi(const fs::path& path, const Stream& stream) {
    const VideoInfo& info = stream.info;
    const auto frames = static_cast<uint32_t>(stream.packets.size());
    const auto formatSize = static_cast<uint32_t>(bitmapHeaderSize + info.configuration.size());
    const Data mainHeader =
        chunk("avih", {words({40000, 0, 0, 0, frames, 0, 1, 0, info.width, info.height, 0, 0, 0, 0})});
    const Data streamHeader =
        chunk("strh", {text("vidsFFV1"), words({0, 0, 0, 1, 25, 0, frames, 0, 0, 0, 0, 0})});
    const Data format = chunk("strf", {words({formatSize, info.width, info.height, 0x180001}), text("FFV1"),
                                       words({0, 0, 0, 0, 0}), info.configuration});
    std::vector<Data> movie{text("movi")};
    for (const Packet& packet : stream.packets) movie.push_back(chunk("00dc", {toData(packet.data)}));
    const Data streamList = chunk("LIST", {text("strl"), streamHeader, format});
    writeFile(path, chunk("RIFF", {text("AVI "), chunk("LIST", {text("hdrl"), mainHeader, streamList}),
                                   chunk("LIST", movie)}));
}

Stream readAvi(const fs::path& path) {
    const Data file = readFile(path);
    Stream stream{{.codec = "ffv1"}};
    for (size_t at = 0; at + 8 <= file.size();) {
        const std::string name(&file[at], &file[at + 4]);
        const size_t size = name == "RIFF" || name == "LIST" ? 4 : wordAt(file, at + 4);
        const uint8_t* body = file.data() + at + 8;
        if (name == "00dc") stream.packets.push_back({toBytes({body, body + size})});
        if (name == "strf") {
            stream.info.width = wordAt(file, at + 12);
            stream.info.height = wordAt(file, at + 16);
            stream.info.configuration.assign(body + bitmapHeaderSize, body + wordAt(file, at + 8));
        }
        at += 8 + size + size % 2;
    }
    return stream;
}

Stream ffmpegEncode(const std::string& program, const Clip& clip, const Words& options) {
    const TempDir dir;
    writeFile(dir / "in.raw", clip.joined());
    Words arguments{"-f",       "rawvideo",
                    "-pix_fmt", defaultLayout(clip.format),
                    "-s",       fmt::format("{}x{}", clip.width, clip.height),
                    "-i",       dir / "in.raw",
                    "-c:v",     "ffv1"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    arguments.push_back(dir / "out.avi");
    ffmpeg(program, arguments);
    return readAvi(dir / "out.avi");
}

Data ffmpegDecode(const std::string& program, const Stream& stream, const PixelFormat& format) {
    const TempDir dir;
    writeAvi(dir / "in.avi", stream);
    // FFmpeg 5.1 rounds alpha on its way from bgra to planes, so that step is ours.
    const bool packed = format == pixelFormatOf("bgra");
    const std::string layout = packed ? "bgra" : defaultLayout(format);
    Data pixels = ffmpeg(program, {"-i", dir / "in.avi", "-f", "rawvideo", "-pix_fmt", layout, "-"});
    if (!packed) return pixels;
    const size_t area = size_t{stream.info.width} * stream.info.height;
    Data planes;
    for (size_t frame = 0; frame < pixels.size(); frame += 4 * area) {
        for (const size_t component : {1, 0, 2, 3}) {
            for (size_t pixel = 0; pixel < area; ++pixel)
                planes.push_back(pixels.at(frame + 4 * pixel + component));
        }
    }
    return planes;
}

}  // namespace vulcine::test
