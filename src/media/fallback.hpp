#pragma once

// Pictures that have no kernel, through libavcodec and `rawvideo`.

#include "media/source.hpp"

namespace vulcine::media {

/// Decodes a stream. Errors are left in `log`.
class FallbackDecoder {
public:
    FallbackDecoder(const AVCodecParameters& parameters, Rational timeBase, int threads);

    /// The frames that are now complete. A null packet ends the stream.
    std::vector<av::Owned<AVFrame>> decode(const AVPacket* packet);

    av::ErrorLog log;

private:
    av::Owned<AVCodecContext> context_;
};

/// Decodes one file. Throws DataError.
av::Owned<AVFrame> decodePicture(const std::string& codec, const Bytes& file);

/// Makes the reel's video `rawvideo`, and completes it from its first frame.
/// Throws DataError for a layout that Vulcine lacks.
void describeDecoded(Reel& reel, const AVFrame& first, Journal& journal);

/// Throws DataError if a picture is not of the video's size and layout.
void checkSameLayout(uint32_t width, uint32_t height, const std::string& layout, const VideoInfo& video);

/// Who codes pictures of a codec that has no kernel.
const char* libraryFor(const std::string& codec);

/// A frame as a packet of that video. Throws DataError if its size or format is another.
Bytes pixelsOf(const AVFrame& frame, const VideoInfo& video, const Allocator& allocate);

/// Makes a file of one `rawvideo` packet.
Bytes encodePicture(const std::string& codec, const VideoInfo& video, const Bytes& pixels);

/// Makes a frame refer to the pixels of a `rawvideo` packet.
void pointAt(AVFrame& frame, const Bytes& pixels, AVPixelFormat format, int width, int height);

/// Shares a packet's bytes.
Bytes bytesOf(std::shared_ptr<AVPacket> packet);

}  // namespace vulcine::media
