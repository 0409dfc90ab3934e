#include <fcntl.h>

#include <fmt/core.h>

#include "media/exr.hpp"
#include "media/fallback.hpp"
#include "media/sequence.hpp"
#include "media/sinks.hpp"
#include "media/staging.hpp"
#include "media/wav_writer.hpp"

namespace vulcine::media {
namespace {

class SequenceSink : public Sink {
public:
    SequenceSink(Target target, const Reel& reel, SinkOptions options)
        : target_(std::move(target)),
          options_(std::move(options)),
          video_(reel.video),
          folder_(target_.path.parent_path()),
          first_(reel.firstNumber.value_or(0)) {
        if (!target_.isStream()) staging_.emplace(folder_, options_.overwrite, reel.files);
        if (target_.pattern) {
            checkNeighbours(reel.countIsExact || options_.excerpt ? reel.frameCount : std::nullopt);
        } else if (staging_) {
            staging_->checkFree(target_.path.filename());
        }
        openSounds(reel);
    }

    void write(const Packet& video) override {
        if (!target_.pattern && frames_ > 0) {
            throw UsageError(target_.path.string() +
                             " holds one frame and the input has more; use a pattern like %06d" +
                             target_.extension + ", or --frames");
        }
        const std::string name =
            target_.pattern ? target_.pattern->name(first_ + frames_) : target_.path.filename().string();
        writes_.post(video.data.size(),
                     [this, name, data = video.data, index = frames_++] { writePicture(name, data, index); });
    }

    void write(const TrackPacket& packet) override {
        if (const auto sound = sounds_.find(packet.track); sound != sounds_.end())
            sound->second.write(packet.packet.get());
    }

    uint64_t finish() override {
        writes_.drain();
        for (auto& [track, sound] : sounds_) size_ += sound.finish();
        if (target_.pattern) checkNeighbours(frames_);
        if (staging_) staging_->commit();
        return size_;
    }

private:
    /// Old frames that the new ones do not replace would read as part of the new reel.
    void checkNeighbours(std::optional<int64_t> count) {
        for (const std::string& name : listFiles(folder_)) {
            const auto number = target_.pattern->match(name);
            if (!number) continue;
            if (*number >= first_ && (!count || *number - first_ < *count) &&
                name == target_.pattern->name(*number)) {
                staging_->checkFree(name);
            } else if (options_.excerpt) {
                options_.journal->note("other frames named like " + target_.path.string() +
                                       " were there before, and are kept");
            } else {
                throw Error(
                    fmt::format("{} belongs to another reel and would be taken for a frame of this one; "
                                "remove the old frames first",
                                (folder_ / name).string()));
            }
        }
    }

    void openSounds(const Reel& reel) {
        std::string stem = target_.pattern ? target_.pattern->prefix : target_.path.stem().string();
        stem.erase(stem.find_last_not_of("._- ") + 1);
        if (stem.empty()) stem = "audio";
        const auto count =
            std::count_if(reel.tracks.begin(), reel.tracks.end(), [](auto& t) { return t.isAudio(); });
        std::set<std::string> names;
        for (size_t i = 0; i < reel.tracks.size(); ++i) {
            if (!reel.tracks[i].isAudio() || !staging_) {
                noteLeftOut(target_, reel, i, *options_.journal);
                continue;
            }
            const std::string name =
                count == 1 ? stem + ".wav" : fmt::format("{}_{:02}.wav", stem, sounds_.size() + 1);
            staging_->checkFree(name);
            sounds_.try_emplace(i, staging_->create(name), reel, i, options_.journal);
            options_.journal->note(
                fmt::format("the sound of track {} is in {}", i + 1, (folder_ / name).string()));
            names.insert(name);
        }
        if (!target_.pattern) return;
        for (const std::string& name : listFiles(folder_)) {
            if (extensionOf(name) == ".wav" && !names.contains(name)) {
                options_.journal->note((folder_ / name).string() +
                                       " was there before, and will be read as this folder's sound");
            }
        }
    }

    void writePicture(const std::string& name, Bytes data, int64_t index) {
        if (target_.fallback) {
            const Journal::Timer timer(*options_.journal, libraryFor(target_.codec));
            data = target_.codec == "exr" ? encodeExr(video_, data, index)
                                          : encodePicture(target_.codec, video_, data);
        }
        const Journal::Timer timer(*options_.journal, "write");
        File file = staging_ ? staging_->create(name) : File(target_.path, O_WRONLY, target_.path);
        file.write(data);
        file.close();
        size_ += data.size();
    }

    Target target_;
    SinkOptions options_;
    VideoInfo video_;
    fs::path folder_;
    int64_t first_;
    int64_t frames_ = 0;
    std::atomic<uint64_t> size_ = 0;
    std::optional<Staging> staging_;
    std::map<size_t, WavWriter> sounds_;
    TaskWindow<void> writes_{ThreadPool::defaultSize(), 640 * mebibyte};
};

}  // namespace

std::unique_ptr<Sink> openSequenceSink(const Target& target, const Reel& reel, const SinkOptions& options) {
    return std::make_unique<SequenceSink>(target, reel, options);
}

}  // namespace vulcine::media
