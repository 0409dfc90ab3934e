#include "jobs/pipeline.hpp"

#include <fmt/core.h>

#include "picture/scaled_info.hpp"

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

VideoInfo decodedInfo(const media::Reel& reel, uint32_t reduction, const std::optional<Rectangle>& region,
                      media::Journal& journal) {
    const VideoInfo& coded = reel.video;
    if (reduction == 1 && !region) return coded;
    if (!reel.fallback.empty()) throw UsageError(reel.fallback + " cannot be decoded at a reduced size");
    VideoInfo decoded = reduced(cropped(coded, region), reduction);
    keepAssumedMatrix(coded, decoded);
    if (region) {
        journal.note(fmt::format("only the region {}x{}+{}+{} is decoded", region->width, region->height,
                                 region->x, region->y));
        return decoded;
    }
    journal.note(fmt::format("the pictures are decoded at 1/{} of their size, {}x{}", reduction,
                             decoded.width, decoded.height));
    return decoded;
}

}  // namespace

Pipeline::Pipeline(const Input& input, const PendingDevice& device)
    : device_(device),
      journal_(std::make_shared<media::Journal>(input.salvage)),
      reduction_(input.reduction),
      region_(input.region) {
    media::SourceOptions options = input.source;
    options.journal = journal_;
    options.allocate = [device](size_t size) { return device.get().allocate(size); };
    source_ = media::openSource(input.path, options);
    noteDetails(reel().video, *journal_);
}

const VideoInfo& Pipeline::encodeAs(const Coding& coding) {
    const Device& device = device_.get();
    const VideoInfo& input = reel().video;
    const uint64_t part = device.memoryBudget() / (appetiteOf(input.codec) + appetiteOf(coding.codec));
    // Whether damage stops the job is the journal's to say.
    decoder_.emplace(device, input,
                     DecoderOptions{.salvage = true,
                                    .memory = part * appetiteOf(input.codec),
                                    .reduction = reduction_,
                                    .region = region_});
    const VideoInfo decoded = decodedInfo(reel(), reduction_, region_, *journal_);
    return encoding_.emplace(device, decoded, coding, part * appetiteOf(coding.codec), *journal_).info();
}

void Pipeline::run(const std::function<void(const Packet&)>& onVideo,
                   const std::function<void(const media::TrackPacket&)>& onTrack, const Progress& progress) {
    deliver_ = [this, onVideo, progress](const Packet& packet) {
        onVideo(packet);
        ++frames_;
        if (progress) progress(frames_, reel().frameCount);
    };
    while (auto item = source_->read()) {
        if (auto* video = std::get_if<media::VideoPacket>(&*item)) {
            decode(std::move(*video));
        } else {
            onTrack(std::get<media::TrackPacket>(*item));
        }
    }
    decoder_->flush();
    while (auto frame = decoder_->receive()) encode(std::move(*frame));
    encoding_->flush(deliver_);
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
    encoding_->send(std::move(frame), deliver_);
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
