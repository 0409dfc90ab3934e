#include "archive/sequence_storer.hpp"

#include <fmt/core.h>

#include "archive/compatibility.hpp"
#include "archive/resources.hpp"
#include "archive/samples.hpp"
#include "gpu/transfer.hpp"
#include "picture/frames.hpp"
#include "vulcine/vulcine.hpp"

namespace vulcine::archive {
namespace {

/// Headers and padding bits wait on the host for their packets, up to about this much.
constexpr uint64_t mostWaitingParts = 512 * media::mebibyte;

VideoInfo asFfv1(VideoInfo video) {
    video.codec = "ffv1";
    return video;
}

std::string nameOf(const Sequence& sequence) {
    return fmt::format("the sequence of {}", sequence.frames.front().item->name);
}

/// A frame passes through these stages, which all run at once:
///
///     read and hash -> unpack -> encode -> write
///                         |             -> decode -> pack and compare
///                         '--- its bytes wait on the device ---^
class SequenceStorer {
public:
    SequenceStorer(const StoreContext& context, const Sequence& sequence, const VideoTrack& track)
        : context_(context),
          sequence_(sequence),
          track_(track),
          share_(context.memory / 16),
          frameBytes_(frameBytes(sequence.video.width, sequence.video.height, sequence.video.format)),
          encoder_(context.device, asFfv1(sequence.video),
                   {track.settings, (context.verify ? 6 : 10) * share_}),
          unpacking_(deviceThreads, deviceWindow(3 * frameBytes_, 2 * share_)),
          comparing_(deviceThreads, deviceWindow(3 * frameBytes_, share_)) {
        // Only what a restore will know of the stream.
        VideoInfo stored{"ffv1", sequence.video.width, sequence.video.height};
        stored.configuration = track.track.configuration;
        if (context.verify) decoder_.emplace(context.device, stored, DecoderOptions{true, 4 * share_});
    }

    std::vector<Member> run() {
        for (const Member& member : sequence_.frames) {
            if (reading_.full()) unpack(reading_.pop());
            reading_.push(member.item->size, [this, &member] { return read(member); });
        }
        while (!reading_.empty()) unpack(reading_.pop());
        while (!unpacking_.empty()) encode(unpacking_.pop());
        drain();
        return odd_;
    }

private:
    struct Job {
        const Member* member = nullptr;
        std::string oddity;
        Bytes file;
        PictureFile picture;
        Md5 md5{};
        Parts parts;
        Unpacked unpacked;
        std::future<Data> padding;
        uint64_t hostBytes = 0;
        uint64_t deviceBytes = 0;
    };

    Job read(const Member& member) const {
        Job job{&member};
        try {
            const media::Journal::Timer timer(context_.journal, "read");
            job.file = member.item == sequence_.model ? sequence_.modelBytes : Bytes();
            if (job.file.empty()) {
                job.file = readPicture(context_.listing, *member.item,
                                       [this](size_t size) { return context_.device.allocate(size); });
            }
            job.picture = splitFrame(sequence_, job.file);
        } catch (const DataError& error) {
            job.oddity = error.what();
            return job;
        }
        const media::Journal::Timer timer(context_.journal, "md5");
        Hasher hasher;
        hasher.add(job.file);
        job.md5 = hasher.finish();
        job.parts.before = compressPiece(View(job.file).first(job.picture.offset));
        job.parts.after = compressPiece(View(job.file).subspan(job.picture.offset + job.picture.layout.size));
        return job;
    }

    media::Fault faultOf(const Member& member, const std::string& cause) const {
        return {context_.listing.pathOf(*member.item), member.frame, {}, cause};
    }

    /// A job that stops names the later odd frames too, as far as their sizes give them away.
    void reportOdd(const Job& job) {
        std::vector<media::Fault> faults{faultOf(*job.member, job.oddity)};
        if (!context_.journal.salvages()) {
            for (const Member& later :
                 std::span(job.member + 1, sequence_.frames.data() + sequence_.frames.size())) {
                if (later.item->size == sequence_.model->size) continue;
                if (const std::string cause = read(later).oddity; !cause.empty())
                    faults.push_back(faultOf(later, cause));
            }
        }
        context_.journal.report(faults);
        odd_.push_back(*job.member);
    }

    void unpack(Job job) {
        if (!job.oddity.empty()) return reportOdd(job);
        if (!first_) {
            first_ = job.picture;
            noteObstacle(context_.journal, nameOf(sequence_), first_->obstacle);
        } else if (!packedAlike(*first_, job.picture)) {
            noteObstacle(context_.journal, nameOf(sequence_),
                         "it takes every frame to be packed like the first");
        }
        if (unpacking_.full()) encode(unpacking_.pop());
        const uint64_t bytes =
            std::max<uint64_t>(frameBytes_ + 2 * job.picture.layout.size, job.file.size() + job.parts.size());
        unpacking_.push(bytes, [this, job = std::move(job)]() mutable {
            job.unpacked = unpackPicture(context_.device, job.picture, std::exchange(job.file, {}));
            return std::move(job);
        });
    }

    void encode(Job job) {
        Unpacked& unpacked = job.unpacked;
        if (!decoder_) unpacked.packed = {};
        job.deviceBytes = unpacked.packed.size() + unpacked.padding.size();
        job.hostBytes = job.parts.size() + unpacked.padding.size() / 4;
        if (unpacked.padding) {
            job.padding = compressing_.submit([this, padding = std::exchange(unpacked.padding, {})] {
                const media::Journal::Timer timer(context_.journal, "deflate");
                return compressPiece(gpu::download(context_.device.context(), padding));
            });
        }
        deviceBytes_ += job.deviceBytes;
        hostBytes_ += job.hostBytes;
        if (context_.onPicture) context_.onPicture(unpacked.frame, job.member->frame.value_or(0));
        encoder_.send(std::exchange(unpacked.frame, {}));
        encoding_.push_back(std::move(job));
        // One packet for each frame keeps reading and writing in step.
        if (const auto packet = encoder_.receive()) write(*packet);
        if (deviceBytes_ > 3 * share_ || hostBytes_ > mostWaitingParts) drain();
    }

    void write(const Packet& packet) {
        Job job = std::move(encoding_.front());
        encoding_.pop_front();
        hostBytes_ -= job.hostBytes;
        if (job.padding.valid()) job.parts.inner = job.padding.get();
        const int64_t frame = job.member->frame.value_or(0);
        const int64_t time = track_.timeOf(frame);
        context_.sounds.storeUntil(time, context_.writer);

        Entry entry{Kind::Frame, std::string(job.member->item->name), job.member->item->size, job.md5};
        entry.track = track_.track.number;
        entry.frame = frame;
        entry.layout = job.picture.layout;
        entry.packets = {
            context_.writer.addPacket(entry.track, packet.data, time, track_.timeOf(frame + 1) - time)};
        context_.writer.add(entry, std::exchange(job.parts, {}));
        context_.onFrame();

        if (!decoder_) {
            deviceBytes_ -= job.deviceBytes;
            return;
        }
        decoder_->send(packet);
        decoding_.push_back(std::move(job));
        if (const auto decoded = decoder_->receive()) compare(*decoded);
    }

    void compare(const Frame& decoded) {
        Job job = std::move(decoding_.front());
        decoding_.pop_front();
        deviceBytes_ -= job.deviceBytes;
        const uint64_t bytes =
            std::max<uint64_t>(frameBytes_ + 2 * job.picture.layout.size, job.file.size() + job.parts.size());
        comparing_.post(bytes, [this, decoded, job = std::move(job)] {
            if (decoded.damage.empty() &&
                packsTo(context_.device, decoded, job.picture.layout, job.unpacked.packed))
                return;
            throw media::FaultError(
                {faultOf(*job.member, "verification failed: its FFV1 does not decode to its bytes")});
        });
    }

    void drain() {
        encoder_.flush();
        while (const auto packet = encoder_.receive()) write(*packet);
        if (decoder_) {
            decoder_->flush();
            while (const auto decoded = decoder_->receive()) compare(*decoded);
        }
        comparing_.drain();
        if (!encoding_.empty() || !decoding_.empty()) throw std::logic_error("a codec kept a frame");
    }

    const StoreContext& context_;
    const Sequence& sequence_;
    const VideoTrack& track_;
    /// Of sixteen shares of device memory, the windows take three, the waiting bytes three, the codecs ten.
    uint64_t share_;
    uint64_t frameBytes_;
    uint64_t deviceBytes_ = 0;
    uint64_t hostBytes_ = 0;
    std::optional<PictureFile> first_;
    std::vector<Member> odd_;

    Encoder encoder_;
    std::optional<Decoder> decoder_;
    std::deque<Job> encoding_;
    std::deque<Job> decoding_;
    ThreadPool compressing_{hashingThreads()};
    media::TaskWindow<Job> reading_{hashingThreads(), hashingBytes};
    media::TaskWindow<Job> unpacking_;
    media::TaskWindow<void> comparing_;
};

}  // namespace

int64_t VideoTrack::timeOf(int64_t frame) const {
    return start + media::rescale(frame, media::inverse(track.video.frameRate), {1, AV_TIME_BASE});
}

VideoTrack prepareTrack(const Device& device, const Sequence& sequence, uint32_t number, int64_t start,
                        media::Journal& journal) {
    VideoTrack prepared{.start = start};
    if (sequence.picture.obstacle.empty()) {
        const auto settings = settingsForRawcooked(sequence.video, sequence.picture.layout.storage);
        if (settings) prepared.settings = *settings;
        if (!settings)
            noteObstacle(journal, nameOf(sequence), "it cannot pack slices of a picture of this size");
    }
    matroska::Track& track = prepared.track;
    track.number = number;
    track.codec = "V_FFV1";
    track.isDefault = number == 1;
    track.video = Encoder(device, asFfv1(sequence.video), {prepared.settings}).info();
    track.configuration = track.video.configuration;
    if (track.video.details.contains("caution")) journal.note(track.video.details.at("caution"));
    return prepared;
}

std::vector<Member> storeSequence(const StoreContext& context, const Sequence& sequence,
                                  const VideoTrack& track) {
    return SequenceStorer(context, sequence, track).run();
}

}  // namespace vulcine::archive
