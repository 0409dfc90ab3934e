#include "jobs/pipeline.hpp"

#include <fmt/core.h>

namespace vulcine::jobs {
namespace {

/// A codec that only packs samples fills the GPU with few frames. Entropy coding wants all it can get.
uint64_t appetiteOf(const std::string& codec) {
    return codec == "dpx" || codec == "rawvideo" ? 1 : 6;
}

/// Where a header had to be interpreted, the summary says how.
void noteDetails(const VideoInfo& video, media::Journal& journal) {
    for (const auto& [name, text] : video.details) {
        if ((name == "case" && text != "standard") || text.find("conflict") != std::string::npos) {
            journal.note(fmt::format("{} {}: {}", video.codec, name, text));
        }
    }
}

}  // namespace

Pipeline::Pipeline(const Input& input, const PendingDevice& device)
    : device_(device), journal_(std::make_shared<media::Journal>(input.salvage)), layout_(input.pixelFormat) {
    if (!layout_.empty()) pixelFormatOf(layout_);
    media::SourceOptions options = input.source;
    options.journal = journal_;
    options.allocate = [device](size_t size) { return device.get().allocate(size); };
    source_ = media::openSource(input.path, options);
    if (layout_.empty()) layout_ = reel().video.layout;
    noteDetails(reel().video, *journal_);
}

const VideoInfo& Pipeline::encodeAs(const std::string& codec, const std::string& layout,
                                    const std::map<std::string, std::string>& settings) {
    const Device& device = device_.get();
    const VideoInfo& input = reel().video;
    VideoInfo output = input;
    // The yuvj formats are the yuv ones at full range.
    const bool full = layout_.starts_with("yuvj");
    if (const PixelFormat format = pixelFormatOf(layout);
        format != input.format || (full && input.color.range != ColorRange::Full)) {
        output =
            converter_.emplace(device, input, format, full ? ColorRange::Full : ColorRange::Unknown).info();
        journal_->note(fmt::format("the pictures are converted from {} to {}", input.layout, layout));
    }
    output.codec = codec;
    output.layout = layout;

    const uint64_t part = device.memoryBudget() / (appetiteOf(input.codec) + appetiteOf(codec));
    encoder_.emplace(device, output, EncoderOptions{settings, part * appetiteOf(codec)});
    // Whether damage stops the job is the journal's to say.
    decoder_.emplace(device, input,
                     DecoderOptions{.salvage = true, .memory = part * appetiteOf(input.codec)});
    const auto& details = encoder_->info().details;
    if (details.contains("caution")) journal_->note(details.at("caution"));
    return encoder_->info();
}

void Pipeline::run(const std::function<void(const Packet&)>& onVideo,
                   const std::function<void(const media::TrackPacket&)>& onTrack, const Progress& progress) {
    onVideo_ = onVideo;
    progress_ = progress;
    while (auto item = source_->read()) {
        if (auto* video = std::get_if<media::VideoPacket>(&*item)) {
            decode(std::move(*video));
        } else {
            onTrack(std::get<media::TrackPacket>(*item));
        }
    }
    decoder_->flush();
    while (auto frame = decoder_->receive()) encode(std::move(*frame));
    encoder_->flush();
    while (const auto packet = encoder_->receive()) deliver(*packet);
    if (frames_ == 0) throw DataError(reel().name + " holds no frames");
}

void Pipeline::decode(media::VideoPacket video) {
    if (!video.damage.empty() && !video.hidden)
        journal_->report(media::Fault{video.file, video.index, {}, video.damage});
    bytesIn_ += video.packet.data.size();
    decoder_->send(std::exchange(video.packet, {}));
    decoding_.push_back(std::move(video));
    if (auto frame = decoder_->receive()) encode(std::move(*frame));
}

void Pipeline::encode(Frame frame) {
    const media::VideoPacket origin = std::move(decoding_.front());
    decoding_.pop_front();
    if (origin.hidden) return;
    if (origin.damage.empty()) {
        std::vector<media::Fault> faults;
        faults.reserve(frame.damage.size());
        for (const Damage& damage : frame.damage)
            faults.push_back({origin.file, origin.index, damage.slice, damage.cause});
        journal_->report(std::move(faults));
    }
    if (converter_) frame = converter_->convert(frame);
    encoder_->send(frame);
    if (const auto packet = encoder_->receive()) deliver(*packet);
}

void Pipeline::deliver(const Packet& packet) {
    onVideo_(packet);
    ++frames_;
    if (progress_) progress_(frames_, reel().frameCount);
}

Report Pipeline::report() const {
    const Device& device = device_.get();
    Report::Side input{reel().name, reel().video, !reel().fallback.empty(), bytesIn_};
    if (input.fallback) input.video.codec = reel().fallback;
    return {
        .device = device.info(),
        .peakMemory = device.peakMemory(),
        .input = input,
        .frames = frames_,
        .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(),
        .notes = journal_->notes(),
        .faults = journal_->faults(),
        .deviceTimings = device.timings(),
        .hostTimings = journal_->timings(),
    };
}

}  // namespace vulcine::jobs
