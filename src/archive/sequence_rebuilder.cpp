#include "archive/sequence_rebuilder.hpp"

#include "archive/samples.hpp"
#include "picture/frames.hpp"
#include "vulcine/codecs.hpp"

namespace vulcine::archive {
namespace {

/// Before the format is known: a frame of three 16-bit planes, and its packed bytes.
uint64_t usualPackingBytes(const VideoInfo& video) {
    return uint64_t{video.width} * video.height * 10;
}

}  // namespace

SequenceRebuilder::SequenceRebuilder(const RebuildContext& context, const matroska::Track& track)
    : context_(context),
      video_(track.video),
      packing_(deviceThreads, deviceWindow(usualPackingBytes(video_), context.device.memoryBudget() / 4)) {
    video_.codec = track.codec == "V_FFV1" ? "ffv1" : "";
    video_.configuration = track.configuration;
}

void SequenceRebuilder::add(Entry frame) {
    // Where frames depend on those before them, all are decoded up to the last that is wanted.
    const bool isPast = frame.frame >= context_.range.end;
    const bool isKeyFrame = keyFramesOnly_ || frame.layout.has_value();
    if (!context_.wants(frame) && (isKeyFrame || isPast)) return;
    if (reading_.full()) decode(reading_.pop());
    const uint64_t size = frame.packets.empty() ? 0 : frame.packets.front().size;
    reading_.push(size, [this, frame = std::move(frame)]() mutable { return read(std::move(frame)); });
}

std::optional<VideoInfo> SequenceRebuilder::finish() {
    while (!reading_.empty()) decode(reading_.pop());
    if (decoder_) {
        decoder_->flush();
        while (auto frame = decoder_->receive()) pack(std::move(frame));
    }
    if (!decoding_.empty()) throw std::logic_error("the decoder kept a frame");
    while (!packing_.empty()) deliver(packing_.pop());
    while (!delivering_.empty()) context_.onOutcome(delivering_.pop());
    return decoder_ ? std::optional(video_) : std::nullopt;
}

SequenceRebuilder::Job SequenceRebuilder::read(Entry entry) const {
    const media::Journal::Timer timer(context_.journal, "read");
    Job job{std::move(entry)};
    try {
        const Extent extent = job.entry.packets.empty() ? Extent{} : job.entry.packets.front();
        if (extent.size == 0 || extent.size > INT32_MAX) throw DataError("its picture is missing");
        checkWithin(context_.archive, extent);
        const Bytes packet = context_.device.allocate(extent.size);
        readInto(context_.archive, extent.offset, packet);
        job.packet = packet;
        job.partBytes =
            job.entry.before.loadedSize(context_.archive) + job.entry.after.loadedSize(context_.archive);
    } catch (const DataError& error) {
        job.damage.push_back({{}, error.what()});
        job.decodable = false;
    }
    return job;
}

void SequenceRebuilder::decode(Job job) {
    if (!decoder_ && job.decodable) {
        try {
            if (video_.codec.empty()) throw DataError("its track is missing, or is not FFV1");
            video_ = describe(video_, {job.packet});
            keyFramesOnly_ = video_.details["key frames only"] == "yes";
            decoder_.emplace(context_.device, video_,
                             DecoderOptions{true, context_.device.memoryBudget() / 4 * 3});
        } catch (const DataError& error) {
            job.damage.push_back({{}, error.what()});
            job.decodable = false;
        }
    }
    const Packet packet{std::exchange(job.packet, {})};
    decoding_.push_back(std::move(job));
    if (!decoder_) return pack(std::nullopt);
    decoder_->send(packet);
    // One frame for each packet keeps reading and writing in step.
    if (auto frame = decoder_->receive()) pack(std::move(frame));
}

void SequenceRebuilder::pack(std::optional<Frame> frame) {
    Job job = std::move(decoding_.front());
    decoding_.pop_front();
    if (!context_.wants(job.entry)) return;
    if (!job.decodable) frame.reset();
    const uint64_t frameSize = frame ? frameBytes(frame->width, frame->height, frame->format) : 0;
    if (packing_.full()) deliver(packing_.pop());
    // A small picture may have a large trailer, such as the further pages of a TIFF file.
    const uint64_t bytes = std::max(2 * frameSize, job.partBytes);
    packing_.push(bytes, [this, job = std::move(job), frame = std::move(frame)]() mutable {
        if (frame) fetch(job, *frame);
        return std::move(job);
    });
}

void SequenceRebuilder::fetch(Job& job, const Frame& frame) const {
    const Entry& entry = job.entry;
    job.damage = frame.damage;
    try {
        job.before = entry.before.load(context_.archive);
        job.after = entry.after.load(context_.archive);
        const Packing layout =
            entry.layout ? *entry.layout : rawcookedLayout(job.before, job.after, entry.size, video_);
        job.picture = packPicture(context_.device, frame, layout);
    } catch (const DataError& error) {
        job.damage.push_back({{}, error.what()});
    }
}

void SequenceRebuilder::deliver(Job job) {
    while (delivering_.due()) context_.onOutcome(delivering_.pop());
    const uint64_t size = job.before.size() + job.picture.size() + job.after.size();
    delivering_.push(size, [this, job = std::move(job)] {
        return context_.deliver(job.entry, job.damage, [&](const Sink& sink) { assemble(job, sink); });
    });
}

void SequenceRebuilder::assemble(const Job& job, const Sink& sink) const {
    if (job.picture.empty()) return;
    const Data padding = job.entry.inner.load(context_.archive);
    if (padding.size() == job.picture.size()) {
        std::ranges::transform(job.picture, padding, job.picture.begin(), std::bit_xor());
    } else if (!padding.empty()) {
        throw DataError("its padding bits do not suit its picture");
    }
    sink(job.before);
    sink(job.picture);
    sink(job.after);
}

}  // namespace vulcine::archive
