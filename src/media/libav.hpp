#pragma once

// Ownership and errors for libav*, and the differences between its versions.

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include "vulcine/error.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::media {

struct IgnoringCase {
    bool operator()(const std::string& a, const std::string& b) const {
        return av_strcasecmp(a.c_str(), b.c_str()) < 0;
    }
};

/// Matroska turns every name to upper case.
using Tags = std::map<std::string, std::string, IgnoringCase>;
/// Rotation, HDR levels and the like, as libav holds them, by AVPacketSideDataType.
using SideData = std::map<int, std::vector<uint8_t>>;

namespace av {

struct Deleter {
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVCodecContext* context) const { avcodec_free_context(&context); }
    void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
    void operator()(AVDictionary* dictionary) const { av_dict_free(&dictionary); }
    void operator()(AVIOContext* io) const;
    void operator()(AVFormatContext* context) const;
};

template <class T>
using Owned = std::unique_ptr<T, Deleter>;

/// Takes what an allocating function returned.
template <class T>
Owned<T> own(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return Owned<T>(object);
}

/// Collects the errors that libav logs for one context. It reports some in no other way.
/// Set the context's `opaque` to its address. All other logging is silenced.
class ErrorLog {
public:
    ErrorLog();

    void add(const std::string& message);
    /// The first message since the last call.
    std::optional<std::string> take();
    /// What went wrong in the call that returned `result`, if anything did.
    std::optional<std::string> explain(int result);

private:
    std::mutex mutex_;
    std::optional<std::string> first_;
};

/// Throws Error for a negative result.
void check(int result, const std::string& action);

Tags toTags(const AVDictionary* dictionary);
void setTags(AVDictionary** dictionary, const Tags& tags);

/// Calls one of libav's functions that take options.
template <class Call>
int withOptions(const Tags& options, Call call) {
    AVDictionary* dictionary = nullptr;
    setTags(&dictionary, options);
    const int result = call(&dictionary);
    av_dict_free(&dictionary);
    return result;
}

Owned<AVPacket> makePacket(size_t size);
Owned<AVCodecParameters> copyParameters(const AVCodecParameters& parameters);
void setExtradata(AVCodecParameters& parameters, const uint8_t* data, size_t size);
/// Throws DataError when libavcodec has no such decoder. 0 threads means one for each core.
Owned<AVCodecContext> openDecoder(const AVCodecParameters& parameters, Rational timeBase, ErrorLog& log,
                                  int threads);

/// The kinds of side data that describe the picture and not its coding.
SideData sideDataOf(const AVStream& stream);
void setSideData(AVStream& stream, const SideData& sideData);

/// Whether the Matroska muxer names FFV1 by its own codec ID and writes rotation.
constexpr bool matroskaKnowsFfv1 = LIBAVFORMAT_VERSION_MAJOR >= 62;
constexpr bool matroskaKnowsRotation = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);

}  // namespace av

constexpr Rational microsecond{1, AV_TIME_BASE};

inline AVRational toAv(Rational ratio) {
    return {ratio.num, ratio.den};
}

/// In lowest terms; unknown unless it is positive.
Rational fromAv(AVRational ratio);

inline Rational inverse(Rational ratio) {
    return {ratio.den, ratio.num};
}

/// Converts a time to another unit, to the nearest tick.
inline int64_t rescale(int64_t time, Rational from, Rational to) {
    return av_rescale_q(time, toAv(from), toAv(to));
}

}  // namespace vulcine::media
