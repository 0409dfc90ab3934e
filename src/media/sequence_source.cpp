#include <fcntl.h>

#include <fmt/core.h>

#include "media/exr.hpp"
#include "media/fallback.hpp"
#include "media/sound_files.hpp"
#include "media/sources.hpp"
#include "media/stream_mapping.hpp"
#include "media/task_window.hpp"
#include "vulcine/codecs.hpp"

namespace vulcine::media {
namespace {

constexpr const char* missingFile = "the file is missing";

Bytes readPicture(const fs::path& path, const Allocator& allocate) {
    // A FIFO among the frames must not hang the job.
    const File file(path, O_RDONLY | O_NONBLOCK, path);
    const uint64_t size = file.size().value_or(0);
    if (size == 0) throw DataError("the file is empty");
    // Four floats for every pixel, and a generous header.
    if (size > maxPicturePixels * 17) throw DataError("the file is too large for a picture");
    Bytes bytes = allocate(size);
    file.readAt(0, bytes);
    return bytes;
}

Bytes pageable(size_t size) {
    return Bytes(size);
}

/// What is wrong with the file that `use` reads. Empty if nothing is.
template <class Use>
std::string damageIn(const fs::path& path, Use use) {
    try {
        use();
        return "";
    } catch (const FileError& error) {
        return fileId(path) ? error.cause : missingFile;
    } catch (const DataError& error) {
        return error.what();
    }
}

class SequenceSource : public Source {
public:
    SequenceSource(Sequence sequence, SourceOptions options)
        : sequence_(std::make_shared<const Sequence>(std::move(sequence))),
          options_(std::move(options)),
          next_(options_.range.first),
          end_(std::min(options_.range.end, sequence_->frameCount())) {
        reel_.name = sequence_->path;
        reel_.container = "sequence";
        reel_.frameCount = sequence_->frameCount();
        reel_.countIsExact = true;
        if (sequence_->pattern) reel_.firstNumber = sequence_->pictures.front().number;
        reel_.files = [sequence = sequence_] { return filesOf(*sequence); };
        if (next_ >= end_) {
            throw UsageError(
                fmt::format("{} has no frame {}: it has {} frames", reel_.name, next_, *reel_.frameCount));
        }
        checkGaps();
        describeVideo();
        if (options_.tracks) openSounds();
    }

    std::optional<Item> read() override {
        for (; next_ < end_ && !window_.full(); ++next_) {
            window_.push(frameSize_, [this, index = next_] { return readFrame(index); });
        }
        if (auto sound = readSound()) return sound;
        if (window_.empty()) return std::nullopt;
        VideoPacket video = window_.pop();
        reached_ = video.index + 1;
        return video;
    }

private:
    static std::set<FileId> filesOf(const Sequence& sequence) {
        std::set<FileId> files;
        const auto add = [&](const std::string& name) {
            if (const auto id = fileId(sequence.folder / name)) files.insert(*id);
        };
        for (const auto& picture : sequence.pictures) add(picture.name);
        for (const auto& sound : sequence.sounds) add(sound);
        return files;
    }

    /// A salvaging job meets its gaps frame by frame instead, unless they are too long to be gaps.
    void checkGaps() const {
        constexpr int64_t longestSalvaged = 100'000;
        const auto& pictures = sequence_->pictures;
        std::vector<Fault> gaps;
        for (size_t i = 1; i < pictures.size(); ++i) {
            const int64_t first = std::max(pictures[i - 1].number + 1 - pictures[0].number, next_);
            const int64_t count = std::min(pictures[i].number - pictures[0].number, end_) - first;
            if (count <= (options_.journal->salvages() ? longestSalvaged : 0)) continue;
            const std::string more = count > 1 ? fmt::format(", and the {} after it", count - 1) : "";
            gaps.push_back({sequence_->pathOf(first), first, {}, missingFile + more});
        }
        if (!gaps.empty()) throw FaultError(std::move(gaps));
    }

    /// From the first frame to be read, or the first sound one when salvaging.
    void describeVideo() {
        const std::string codec = pictureCodecOf(sequence_->pictures.front().name);
        if (codec.empty()) throw DataError(reel_.name + ": these pictures can be written, but not read");
        if (!hasCodec(codec)) useFallback(reel_, codecNamed(codec), options_);
        std::optional<Fault> firstFault;
        int64_t index = next_;
        for (;; ++index) {
            const fs::path path = sequence_->pathOf(index);
            const std::string damage =
                damageIn(path, [&] { describeFrom(codec, readPicture(path, pageable)); });
            if (damage.empty()) break;
            if (!firstFault) firstFault = {path, index, {}, damage};
            if (!options_.journal->salvages() || index + 1 == end_) throw FaultError({*firstFault});
        }
        VideoInfo& video = reel_.video;
        if (options_.frameRate.known()) video.frameRate = options_.frameRate;
        assumeFrameRate(reel_, options_);
        if (video.timecode) video.timecode = video.timecode->advanced(-index, video.frameRate);
        reel_.timeBase = inverse(video.frameRate);
        reel_.ffmpegRate = options_.frameRate.known() ? options_.frameRate : Rational{25, 1};
    }

    void describeFrom(const std::string& codec, const Bytes& file) {
        try {
            if (reel_.fallback.empty()) reel_.video = describe({.codec = codec}, {file});
        } catch (const UnsupportedData&) {
            useFallback(reel_, codecNamed(codec), options_);
        }
        if (reel_.fallback == "exr") {
            describeExr(reel_, file, *options_.journal);
        } else if (!reel_.fallback.empty()) {
            describeDecoded(reel_, *decodePicture(reel_.fallback, file), *options_.journal);
        }
        frameSize_ =
            std::max(file.size(), layoutSize(reel_.video.layout, reel_.video.width, reel_.video.height));
    }

    VideoPacket readFrame(int64_t index) const {
        const Journal::Timer timer(*options_.journal, "read");
        VideoPacket video{{.time = index, .duration = 1}, index, sequence_->pathOf(index)};
        video.damage = damageIn(video.file, [&] {
            if (reel_.fallback.empty()) {
                video.packet.data = readPicture(video.file, options_.allocate);
            } else if (reel_.fallback == "exr") {
                video.packet.data =
                    decodeExr(readPicture(video.file, pageable), reel_.video, options_.allocate);
            } else {
                const auto picture = decodePicture(reel_.fallback, readPicture(video.file, pageable));
                video.packet.data = pixelsOf(*picture, reel_.video, options_.allocate);
            }
        });
        return video;
    }

    void openSounds() {
        if (!options_.audio) return;
        for (const std::string& name : sequence_->sounds)
            sounds_.add(sequence_->folder / name, reel_, options_.journal);
    }

    /// Sound that is due before the next frame. After the last frame, all that is left.
    std::optional<TrackPacket> readSound() {
        const bool rest = window_.empty() && options_.range.end > end_;
        // Keeping a frame ahead covers the frame that is about to be given.
        return sounds_.read(reel_, rest ? std::nullopt : std::optional(reached_ + 1));
    }

    std::shared_ptr<const Sequence> sequence_;
    SourceOptions options_;
    int64_t next_;
    int64_t end_;
    int64_t reached_ = 0;
    size_t frameSize_ = 0;
    SoundFiles sounds_;
    TaskWindow<VideoPacket> window_{ThreadPool::defaultSize(), 512 * mebibyte};
};

}  // namespace

std::unique_ptr<Source> openSequence(Sequence sequence, const SourceOptions& options) {
    return std::make_unique<SequenceSource>(std::move(sequence), options);
}

}  // namespace vulcine::media
