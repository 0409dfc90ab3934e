#include "media/libav.hpp"

#include <array>
#include <cstring>
#include <utility>

namespace vulcine::media {
namespace av {
namespace {

void* opaqueOf(void* context) {
    const AVClass* type = context != nullptr ? *static_cast<const AVClass**>(context) : nullptr;
    if (type == avformat_get_class()) return static_cast<AVFormatContext*>(context)->opaque;
    if (type == avcodec_get_class()) return static_cast<AVCodecContext*>(context)->opaque;
    return nullptr;
}

void onLog(void* context, int level, const char* format, va_list arguments) {
    if (level > AV_LOG_ERROR) return;
    auto* log = static_cast<ErrorLog*>(opaqueOf(context));
    if (log == nullptr) return;
    // A codec in Matroska that libavformat is too old to know, such as APV, is no damage. Its tag is kept.
    if (std::string_view(format).starts_with("mov FourCC not found")) return;
    std::array<char, 512> line{};
    vsnprintf(line.data(), line.size(), format, arguments);
    log->add(std::string(line.data(), strcspn(line.data(), "\n")));
}

std::string errorText(int result) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(result, text.data(), text.size());
    return text.data();
}

}  // namespace

void Deleter::operator()(AVIOContext* io) const {
    av_freep(&io->buffer);
    avio_context_free(&io);
}

void Deleter::operator()(AVFormatContext* context) const {
    if (context->iformat != nullptr) return avformat_close_input(&context);
    avformat_free_context(context);
}

ErrorLog::ErrorLog() {
    av_log_set_callback(onLog);
}

void ErrorLog::add(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (!first_) first_ = message;
}

std::optional<std::string> ErrorLog::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(first_, std::nullopt);
}

std::optional<std::string> ErrorLog::explain(int result) {
    if (result < 0 && result != AVERROR_EOF && result != AVERROR(EAGAIN)) add(errorText(result));
    return take();
}

void check(int result, const std::string& action) {
    if (result < 0) throw Error("cannot " + action + ": " + errorText(result));
}

Tags toTags(const AVDictionary* dictionary) {
    Tags tags;
    const AVDictionaryEntry* entry = nullptr;
    while ((entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
        tags[entry->key] = entry->value;
    }
    return tags;
}

void setTags(AVDictionary** dictionary, const Tags& tags) {
    for (const auto& [key, value] : tags)
        check(av_dict_set(dictionary, key.c_str(), value.c_str(), 0), "set a tag");
}

Owned<AVPacket> makePacket(size_t size) {
    auto packet = own(av_packet_alloc());
    check(av_new_packet(packet.get(), static_cast<int>(std::min<size_t>(size, INT_MAX))),
          "allocate a packet");
    return packet;
}

Owned<AVCodecParameters> copyParameters(const AVCodecParameters& parameters) {
    auto copy = own(avcodec_parameters_alloc());
    check(avcodec_parameters_copy(copy.get(), &parameters), "copy a track's description");
    return copy;
}

void setExtradata(AVCodecParameters& parameters, const uint8_t* data, size_t size) {
    if (size == 0) return;
    av_freep(&parameters.extradata);
    parameters.extradata = static_cast<uint8_t*>(av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE));
    if (parameters.extradata == nullptr) throw std::bad_alloc();
    parameters.extradata_size = static_cast<int>(size);
    std::memcpy(parameters.extradata, data, size);
}

Owned<AVCodecContext> openDecoder(const AVCodecParameters& parameters, Rational timeBase, ErrorLog& log,
                                  int threads) {
    const std::string name = avcodec_get_name(parameters.codec_id);
    const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr) throw DataError("there is no decoder for the codec '" + name + "'");
    auto context = own(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(context.get(), &parameters), "set up a decoder");
    context->opaque = &log;
    context->pkt_timebase = toAv(timeBase);
    context->thread_count = threads;
    context->max_pixels = maxPicturePixels;
    context->err_recognition = AV_EF_CRCCHECK;
    const int result = avcodec_open2(context.get(), codec, nullptr);
    const auto problem = log.explain(result);
    if (result < 0) throw DataError("cannot decode " + name + ": " + problem.value_or(""));
    return context;
}

SideData sideDataOf(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData* entries = stream.codecpar->coded_side_data;
    const int count = stream.codecpar->nb_coded_side_data;
#else
    const AVPacketSideData* entries = stream.side_data;
    const int count = stream.nb_side_data;
#endif
    SideData sideData;
    for (const AVPacketSideData* entry = entries; entry != entries + count; ++entry) {
        for (const int type : {AV_PKT_DATA_DISPLAYMATRIX, AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                               AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_STEREO3D, AV_PKT_DATA_SPHERICAL,
                               AV_PKT_DATA_ICC_PROFILE}) {
            if (entry->type == type) sideData[type].assign(entry->data, entry->data + entry->size);
        }
    }
    return sideData;
}

void setSideData(AVStream& stream, const SideData& sideData) {
    for (const auto& [number, bytes] : sideData) {
        const auto type = static_cast<AVPacketSideDataType>(number);
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
        const AVPacketSideData* entry = av_packet_side_data_new(
            &stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data, type, bytes.size(), 0);
        uint8_t* data = entry != nullptr ? entry->data : nullptr;
#else
        uint8_t* data = av_stream_new_side_data(&stream, type, bytes.size());
#endif
        if (data == nullptr) throw std::bad_alloc();
        std::memcpy(data, bytes.data(), bytes.size());
    }
}

}  // namespace av

Rational fromAv(AVRational ratio) {
    Rational reduced;
    if (ratio.num > 0 && ratio.den > 0) av_reduce(&reduced.num, &reduced.den, ratio.num, ratio.den, INT_MAX);
    return reduced;
}

}  // namespace vulcine::media
