#include "vulcine/decoder.hpp"

#include <fmt/format.h>

#include "codecs/codec.hpp"
#include "gpu/transfer.hpp"
#include "picture/frames.hpp"

namespace vulcine {
namespace {

/// `send` waits while this much is on its way to the device, which bounds the host memory held.
constexpr uint64_t mostBytesUploading = 192 << 20;

std::string damageMessage(uint64_t index, const std::vector<Damage>& damage) {
    const std::string more = damage.size() > 1 ? fmt::format(" (and {} more)", damage.size() - 1) : "";
    return fmt::format("frame {}{} {}{}", index, damage.at(0).slice ? "," : ":", damage.at(0).text(), more);
}

}  // namespace

DamagedFrame::DamagedFrame(uint64_t index, std::vector<Damage> damage)
    : DataError(damageMessage(index, damage)), index(index), damage(std::move(damage)) {}

class Decoder::Impl {
public:
    Impl(Device device, VideoInfo stream, const DecoderOptions& options)
        : device_(std::move(device)),
          codec_(findCodec(stream.codec)),
          stream_(std::move(stream)),
          options_(options) {}

    void send(const Packet& packet) {
        if (!queue_) start(packet);
        Job job{.index = sent_, .time = packet.time, .duration = packet.duration};
        job.packet = device_.context().allocate(packet.data.size());
        job.header = transfers_.submit([this, data = packet.data] {
            if (data.empty()) throw DataError("the frame is empty");
            return decoder_->parse(data);
        });
        // After a flush, the caller may well be waiting for this frame alone.
        job.urgent = queue_->flushed();
        job.uploads = gpu::startUpload(device_.context(), transfers_, packet.data, job.packet, job.urgent);
        if (!job.uploads.empty()) throttle(job.uploads.back(), packet.data.size());
        queue_->push(std::move(job), packet.data.size() + decoder_->workingBytes(packet.data) +
                                         frameBytes(stream_.width, stream_.height, stream_.format));
        ++sent_;
    }

    void flush() {
        if (queue_) queue_->flush();
    }

    std::optional<Frame> receive() {
        if (!queue_) return std::nullopt;
        auto decoded = queue_->pop(queue_->full() || queue_->flushed());
        if (!decoded) return std::nullopt;
        if (!decoded->frame.damage.empty() && !options_.salvage) {
            throw DamagedFrame(decoded->index, decoded->frame.damage);
        }
        return decoded->frame;
    }

    const VideoInfo& info() const { return stream_; }

private:
    struct Job {
        uint64_t index;
        int64_t time;
        int64_t duration;
        bool urgent;
        gpu::Buffer packet;
        std::future<std::any> header;
        std::vector<std::shared_future<void>> uploads;
    };

    struct Decoded {
        uint64_t index;
        Frame frame;
    };

    void start(const Packet& first) {
        if (stream_.format.depth == 0) stream_ = describe(stream_, first);
        checkPictureSize(stream_.width, stream_.height);
        const VideoInfo frames = reduced(cropped(stream_, options_.region), options_.reduction);
        decoder_ = makeDecoder();
        stream_ = frames;
        queue_.emplace(decoder_->plan(), options_.memory != 0 ? options_.memory : device_.memoryBudget(),
                       [this](std::vector<Job>& jobs) { return decodeBatch(jobs); });
    }

    std::unique_ptr<CodecDecoder> makeDecoder() const {
        gpu::Context& context = device_.context();
        if (options_.region) return codec_.makeRegionDecoder(context, stream_, *options_.region);
        if (options_.reduction != 1) return codec_.makeReducedDecoder(context, stream_, options_.reduction);
        return codec_.makeDecoder(context, stream_);
    }

    void throttle(const std::shared_future<void>& upload, uint64_t bytes) {
        uploading_.emplace_back(upload, bytes);
        uploadingBytes_ += bytes;
        while (uploading_.size() > 1 &&
               (uploadingBytes_ > mostBytesUploading || isReady(uploading_.front().first))) {
            uploading_.front().first.wait();
            uploadingBytes_ -= uploading_.front().second;
            uploading_.pop_front();
        }
    }

    std::vector<Decoded> decodeBatch(std::vector<Job>& jobs) const {
        gpu::Context& context = device_.context();
        gpu::Commands blanking(context);
        std::vector<Decoded> results;
        std::vector<DecodeTask> tasks;
        for (Job& job : jobs) {
            Frame frame = allocateFrame(context, stream_.width, stream_.height, stream_.format);
            frame.time = job.time;
            frame.duration = job.duration;
            try {
                tasks.push_back({job.index, job.header.get(), job.packet, frame});
            } catch (const DataError& error) {
                frame.damage.push_back({.cause = error.what()});
                fillBlack(blanking, frame, stream_.color.range);
            }
            if (job.urgent)
                pollBriefly(
                    [&] { return std::ranges::all_of(job.uploads, isReady<std::shared_future<void>>); });
            for (const auto& upload : job.uploads) upload.get();
            results.push_back({job.index, std::move(frame)});
        }
        blanking.run();
        if (!tasks.empty()) decoder_->decode(tasks);
        for (DecodeTask& task : tasks) results[task.index - jobs.front().index].frame = std::move(task.frame);
        return results;
    }

    Device device_;
    const Codec& codec_;
    VideoInfo stream_;
    DecoderOptions options_;
    std::unique_ptr<CodecDecoder> decoder_;
    uint64_t sent_ = 0;
    std::deque<std::pair<std::shared_future<void>, uint64_t>> uploading_;
    uint64_t uploadingBytes_ = 0;

    // Batches wait for transfers, and both use the codec, so they are destroyed in that order.
    ThreadPool transfers_{ThreadPool::defaultSize()};
    std::optional<gpu::BatchQueue<Job, Decoded>> queue_;
};

Decoder::Decoder(const Device& device, const VideoInfo& stream, const DecoderOptions& options)
    : impl_(std::make_unique<Impl>(device, stream, options)) {}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

void Decoder::send(const Packet& packet) {
    impl_->send(packet);
}

void Decoder::flush() {
    impl_->flush();
}

std::optional<Frame> Decoder::receive() {
    return impl_->receive();
}

const VideoInfo& Decoder::info() const {
    return impl_->info();
}

}  // namespace vulcine
