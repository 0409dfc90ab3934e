#include "vulcine/encoder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "codecs/codec.hpp"
#include "gpu/transfer.hpp"
#include "picture/frames.hpp"

namespace vulcine {
namespace {

/// Packets are fetched ahead of `receive` up to these bounds. The rest of a batch waits on the device.
constexpr uint64_t mostBytesAhead = 192 << 20;
constexpr size_t mostPacketsAhead = 64;

bool hasSetting(const CodecInfo& codec, const std::string& name) {
    return std::ranges::count(codec.settings, name, &CodecInfo::Setting::name) > 0;
}

/// The end of a sentence about a setting that was given to the wrong codec.
std::string ownersOf(const std::string& setting) {
    std::vector<std::string> names;
    for (const CodecInfo& codec : listCodecs()) {
        if (hasSetting(codec, setting)) names.push_back(codec.name);
    }
    return names.empty() ? "" : fmt::format("; it belongs to the codec {}", fmt::join(names, " or "));
}

std::unique_ptr<CodecEncoder> makeEncoder(const Device& device, VideoInfo& stream, const Settings& settings) {
    const Codec& codec = findCodec(stream.codec);
    if (codec.makeEncoder == nullptr) throw UsageError(stream.codec + " has no GPU encoder");
    for (const auto& [name, value] : settings) {
        if (!hasSetting(codec.info, name)) {
            throw UsageError(fmt::format("{} has no setting '{}'{}", stream.codec, name, ownersOf(name)));
        }
    }
    checkPictureSize(stream.width, stream.height);
    if (stream.format.depth == 0) throw UsageError("an encoder needs the stream's pixel format");
    stream.configuration.clear();
    stream.details.clear();
    stream.fourcc.clear();
    return codec.makeEncoder(device.context(), stream, settings);
}

}  // namespace

class Encoder::Impl {
public:
    Impl(Device device, VideoInfo stream, const EncoderOptions& options)
        : device_(std::move(device)),
          frames_(stream),
          stream_(std::move(stream)),
          memory_(options.memory != 0 ? options.memory : device_.memoryBudget()),
          encoder_(makeEncoder(device_, stream_, options.settings)),
          queue_(encoder_->plan(), memory_, [this](std::vector<Job>& jobs) { return encodeBatch(jobs); }) {}

    void send(const Frame& frame) {
        if (!frame.memory) throw UsageError("the frame holds no picture");
        checkSamePicture(frames_, frame.width, frame.height, frame.format);
        queue_.push({sent_++, frame}, frameBytes(frame.width, frame.height, frame.format));
    }

    void flush() { queue_.flush(); }

    std::optional<Packet> receive() {
        const bool wait = queue_.full() || queue_.flushed();
        if (queue_.full() || (wait && fetching_.empty())) startFetch(true);
        while (!aheadIsFull() && startFetch(false)) continue;
        if (fetching_.empty() || !(wait || aheadIsFull() || isReady(fetching_.front().packet)))
            return std::nullopt;
        Fetch fetch = std::move(fetching_.front());
        fetching_.pop_front();
        fetchingBytes_ -= fetch.bytes;
        if (queue_.flushed() && fetching_.empty()) pollBriefly([&] { return isReady(fetch.packet); });
        return fetch.packet.get();
    }

    const VideoInfo& info() const { return stream_; }

private:
    struct Job {
        uint64_t index;
        Frame frame;
    };

    struct Coded {
        CodedFrame frame;
        int64_t time;
        int64_t duration;
    };

    struct Fetch {
        std::future<Packet> packet;
        uint64_t bytes;
    };

    std::vector<Coded> encodeBatch(const std::vector<Job>& jobs) const {
        std::vector<Frame> frames;
        frames.reserve(jobs.size());
        for (const Job& job : jobs) frames.push_back(job.frame);
        std::vector<Coded> results;
        for (CodedFrame& coded : encoder_->encode(frames, jobs.front().index)) {
            const Frame& frame = frames[results.size()];
            results.push_back({std::move(coded), frame.time, frame.duration});
        }
        return results;
    }

    bool aheadIsFull() const {
        return fetching_.size() >= mostPacketsAhead ||
               fetchingBytes_ > std::min(mostBytesAhead, memory_ / 32);
    }

    /// Starts to download the next packet, if there is one.
    bool startFetch(bool wait) {
        std::optional<Coded> coded = queue_.pop(wait);
        if (!coded) return false;
        const uint64_t bytes = coded->frame.body.size();
        fetchingBytes_ += bytes;
        fetching_.push_back(
            {transfers_.submit([this, coded = std::move(*coded)] { return fetch(coded); }), bytes});
        return true;
    }

    Packet fetch(const Coded& coded) const {
        const Bytes data = gpu::download(device_.context(), coded.frame.body, coded.frame.header.size());
        std::ranges::copy(coded.frame.header, data.data());
        return {data, coded.time, coded.duration};
    }

    Device device_;
    VideoInfo frames_;
    VideoInfo stream_;
    uint64_t memory_;
    std::unique_ptr<CodecEncoder> encoder_;
    uint64_t sent_ = 0;
    std::deque<Fetch> fetching_;
    uint64_t fetchingBytes_ = 0;

    ThreadPool transfers_{4};
    gpu::BatchQueue<Job, Coded> queue_;
};

Encoder::Encoder(const Device& device, const VideoInfo& stream, const EncoderOptions& options)
    : impl_(std::make_unique<Impl>(device, stream, options)) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

void Encoder::send(const Frame& frame) {
    impl_->send(frame);
}

void Encoder::flush() {
    impl_->flush();
}

std::optional<Packet> Encoder::receive() {
    return impl_->receive();
}

const VideoInfo& Encoder::info() const {
    return impl_->info();
}

}  // namespace vulcine
