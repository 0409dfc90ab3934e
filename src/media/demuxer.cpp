#include "media/demuxer.hpp"

#include <cstring>

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include "media/frame_names.hpp"
#include "media/mov_atoms.hpp"
#include "media/raw_apv.hpp"
#include "media/stream_mapping.hpp"
#include "vulcine/codecs.hpp"

namespace vulcine::media {
namespace {

/// Whether a RIFF chunk runs past the end of the file. Those written to a pipe have no size.
bool riffIsCut(const InputStream& input) {
    std::array<uint8_t, 8> header{};
    uint64_t offset = 0;
    while (input.seekable() && offset + header.size() <= input.size()) {
        input.file().readAt(offset, header);
        const uint64_t size = AV_RL32(&header[4]);
        if (std::memcmp(header.data(), "RIFF", 4) != 0 || size == UINT32_MAX) return false;
        offset += header.size() + size;
        if (offset > input.size() + 1) return true;
        offset += size % 2;
    }
    return false;
}

/// A NUT file ends with an index, whose last fields are its own length and a checksum.
bool nutIsCut(const InputStream& input) {
    const auto tail = input.tail();
    const uint64_t length = AV_RB64(tail.data());
    return length < tail.size() || length > input.size();
}

/// Whether the header lists a sample that the file is too short for.
bool movIsCut(const AVFormatContext& context, const InputStream& input) {
    for (AVStream* stream : std::span(context.streams, context.nb_streams)) {
        const AVIndexEntry* last =
            avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
        if (last != nullptr && stream->discard != AVDISCARD_ALL &&
            std::cmp_greater(last->pos + last->size, input.size()))
            return true;
    }
    return false;
}

}  // namespace

Demuxer::Demuxer(const fs::path& path, DemuxerOptions options)
    : journal_(std::move(options.journal)), input_(path, log_, *journal_, options.stop) {
    AVFormatContext* context = av::own(avformat_alloc_context()).release();
    context->opaque = &log_;
    context->pb = input_.io();
    // Playlists and reference movies name other files and URLs, by one of these two ways.
    context->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
        return AVERROR(EPERM);
    };
    options.settings["protocol_whitelist"] = "none";

    const std::string hint = "input" + extensionOf(path.filename().string());
    rawApv_ =
        options.format.empty() && (startsAsRawApv(*input_.io()) || hint == "input.apv") && input_.size() != 0;
    if (options.format.empty())
        rawVc2_ = RawVc2Reader::open(*input_.io(), hint == "input.vc2" || hint == "input.drc");
    // This format reads nothing by itself, and makes one stream.
    if (rawApv_ || rawVc2_) options.format = "data";
    const AVInputFormat* format =
        options.format.empty() ? nullptr : av_find_input_format(options.format.c_str());
    const int result = av::withOptions(options.settings, [&](AVDictionary** settings) {
        return avformat_open_input(&context, hint.c_str(), format, settings);
    });
    if (result < 0) {
        const std::string cause =
            input_.size() == 0 ? "it is empty" : log_.explain(result).value_or("it is cut short");
        throw DataError(name() + " cannot be read: " + cause);
    }
    context_.reset(context);
    if (rawVc2_) rawVc2_->describe(*context->streams[0]);
    if (rawApv_) {
        context->streams[0]->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
        context->streams[0]->codecpar->codec_tag = apvTag;
    }
}

std::string Demuxer::format() const {
    const std::string names = rawApv_ ? "apv" : rawVc2_ ? "vc2" : context_->iformat->name;
    return names.substr(0, names.find(','));
}

AVStream* Demuxer::firstVideo() const {
    for (AVStream* stream : std::span(context_->streams, context_->nb_streams)) {
        const bool cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !cover) return stream;
    }
    return nullptr;
}

void Demuxer::analyse() {
    if (rawApv_ || rawVc2_) return;
    if (const AVStream* video = firstVideo()) {
        AVCodecParameters& parameters = *video->codecpar;
        if (parameters.width > 0 && parameters.height > 0)
            checkPictureSize(parameters.width, parameters.height);

        // Given any pixel format, libavformat does not decode a frame to learn the true one.
        if (parameters.codec_id != AV_CODEC_ID_RAWVIDEO && hasCodec(codecNameOf(parameters))) {
            parameters.format = AV_PIX_FMT_GRAY8;
        }
    }
    if (format() == "mov") noteLostAtoms(input_.file(), *journal_);
    earlyDamage_ = log_.explain(avformat_find_stream_info(context_.get(), nullptr));
}

av::Owned<AVPacket> Demuxer::read(std::optional<int64_t> frame) {
    if (ended_) return nullptr;
    auto packet = av::own(av_packet_alloc());
    int result = 0;
    do {
        result = rawApv_   ? readRawApv(*input_.io(), *packet, log_)
                 : rawVc2_ ? rawVc2_->read(*input_.io(), *packet)
                           : av_read_frame(context_.get(), packet.get());
    } while (result == AVERROR(EAGAIN));
    ended_ = result < 0;

    std::optional<std::string> damage = log_.explain(result);
    if (!ended_) {
        lastPacketEnd_ = packet->pos + packet->size;
    } else if (!damage) {
        damage = earlyDamage_;
        if (isCutShort()) damage = "the file is cut short";
    }
    if (ended_) earlyDamage_.reset();
    if (damage) journal_->report(Fault{name(), frame, {}, *damage});
    return ended_ ? nullptr : std::move(packet);
}

void Demuxer::reportEarlyDamage(std::optional<int64_t> frame) {
    if (const auto damage = std::exchange(earlyDamage_, std::nullopt))
        journal_->report(Fault{name(), frame, {}, *damage});
}

/// For the formats whose demuxers take a cut for the end.
bool Demuxer::isCutShort() const {
    if (format() == "avi" || format() == "wav") return riffIsCut(input_);
    if (format() == "mov") return movIsCut(*context_, input_);
    if (format() == "nut") return nutIsCut(input_);
    return format() == "yuv4mpegpipe" && lastPacketEnd_ != input_.size();
}

}  // namespace vulcine::media
