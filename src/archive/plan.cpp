#include "archive/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "archive/compatibility.hpp"
#include "archive/numbering.hpp"
#include "codecs/codec.hpp"
#include "media/frame_names.hpp"

namespace vulcine::archive {
namespace {

using Item = Listing::Item;

constexpr uint64_t mostModelBytes = 256 << 20;
/// Of a WAV file, what is not samples is held in memory.
constexpr uint64_t largestSoundChunks = 64 << 20;
/// libavformat opens no file with more than 1,000 tracks.
constexpr size_t mostSequences = 800;
constexpr size_t mostSounds = 200;
/// Keeps times within range, whatever the numbers in names are.
constexpr int64_t longestGap = 10'000'000;

std::string_view leafOf(const Item& item) {
    return item.name.substr(item.name.rfind('/') + 1);
}

/// Hidden files, such as macOS's `._0001.dpx`, are never frames or sound.
std::string codecOf(const Item& item) {
    if (leafOf(item).starts_with('.')) return "";
    const std::string extension = media::extensionOf(leafOf(item));
    const bool isWav = extension == ".wav" || extension == ".bwf" || extension == ".rf64";
    return isWav ? "wav" : media::pictureCodecOf(leafOf(item));
}

/// The first, middle and last of the frames that have the commonest size, and then the very last.
std::vector<const Item*> likelyModels(const std::vector<Member>& frames) {
    std::map<uint64_t, size_t> counts;
    for (const Member& frame : frames) ++counts[frame.item->size];
    const auto common =
        std::ranges::max_element(frames, {}, [&](auto& frame) { return counts[frame.item->size]; });
    std::vector<const Item*> alike;
    for (const Member& frame : frames) {
        if (frame.item->size == common->item->size) alike.push_back(frame.item);
    }
    std::vector<const Item*> models;
    for (const Item* item : {alike.front(), alike[alike.size() / 2], alike.back(), frames.back().item}) {
        if (models.empty() || models.back() != item) models.push_back(item);
    }
    return models;
}

class Planner {
public:
    Planner(const Listing& listing, Rational frameRate, media::Journal& journal)
        : listing_(listing), frameRate_(frameRate), journal_(journal) {}

    Plan run() {
        for (const Item& item : listing_.items()) sort(item);
        std::vector<NumberedGroup> groups = groupByNumbering(std::exchange(pictures_, {}));
        // The first track is the one that plays, so a lone chart or thumbnail must not be it.
        std::stable_partition(groups.begin(), groups.end(),
                              [](const NumberedGroup& group) { return group.members.size() > 1; });
        for (const NumberedGroup& group : groups) addSequence(group);
        if (plan_.sequences.empty()) {
            faults_.push_back({listing_.folder(), {}, {}, "it holds no DPX or uncompressed TIFF frames"});
            throw media::FaultError(faults_);
        }
        journal_.report(faults_);
        return std::move(plan_);
    }

private:
    void fault(std::string_view name, const std::string& cause, std::optional<int64_t> frame = {}) {
        faults_.push_back({listing_.folder() / name, frame, {}, cause});
    }

    bool hasRoom(size_t tracks, size_t most) {
        if (tracks == most)
            journal_.note("there are more sequences or sounds than tracks: the rest are stored verbatim");
        return tracks < most;
    }

    void sort(const Item& item) {
        const std::string codec = codecOf(item);
        if (item.name.find('\\') != std::string_view::npos) {
            noteObstacle(journal_, "names with a backslash", "it takes that for a slash");
        }
        if (item.type == Listing::Type::Special) {
            fault(item.name, "it is a pipe, socket or device, and cannot be stored");
        } else if (item.type != Listing::Type::File) {
            addNode(item);
        } else if (codec == "dpx" || codec == "tiff") {
            pictures_.push_back(&item);
        } else if (item.size == 0) {
            fault(item.name, "the file is empty");
            plan_.verbatim.push_back({&item});
        } else if (codec != "wav" || !hasRoom(plan_.sounds.size(), mostSounds) || !addSound(item)) {
            plan_.verbatim.push_back({&item});
        }
    }

    void addNode(const Item& item) {
        plan_.nodes.push_back(&item);
        noteObstacle(journal_, "empty folders and links", "its format has no place for them");
        if (item.type != Listing::Type::Link) return;
        std::error_code dangling;
        const fs::path path = listing_.pathOf(item);
        const fs::path target =
            fs::canonical(path, dangling).lexically_relative(fs::canonical(listing_.folder()));
        if (dangling || target.empty() || *target.begin() == "..") {
            fault(item.name,
                  "it is a link to something that is not in the folder, and would not be in the archive");
        }
    }

    bool addSound(const Item& item) {
        const media::File file = listing_.open(item);
        try {
            const Wav wav = readWav(item.size, [&](Extent extent) { return readExtent(file, extent); });
            if (wav.samples.size > item.size - wav.samples.offset) {
                throw DataError("the file is cut short: it ends within its samples");
            }
            if (wav.samples.size == 0 || item.size - wav.samples.size > largestSoundChunks) {
                throw UnsupportedData("it has no samples, or much else");
            }
            noteObstacle(journal_, item.name, rawcookedObstacle(wav));
            plan_.sounds.push_back({&item, wav});
            return true;
        } catch (const UnsupportedData& error) {
            journal_.note(fmt::format("{} is stored verbatim: {}", item.name, error.what()));
        } catch (const DataError& error) {
            fault(item.name, error.what());
        }
        return false;
    }

    /// Adds the members that may be frames. The others are kept verbatim.
    void addFrames(Sequence& sequence, const NumberedGroup& group) {
        const NumberedItem* last = nullptr;
        int64_t frame = 0;
        for (const NumberedItem& member : group.members) {
            const int64_t step = last != nullptr ? member.number - last->number : 0;
            if (step > 1) {
                const std::string more = step > 2 ? fmt::format(", and the {} after it", step - 2) : "";
                fault(group.nameOf(last->number + 1), "the file is missing" + more, frame + 1);
            }
            frame += std::min(step, longestGap);
            const bool repeats = last != nullptr && step == 0;
            if (repeats)
                fault(member.item->name, fmt::format("it has the same number as {}", last->item->name),
                      frame);
            if (member.item->size == 0) fault(member.item->name, "the file is empty", frame);
            (repeats || member.item->size == 0 ? plan_.verbatim : sequence.frames)
                .push_back({member.item, frame});
            last = &member;
        }
        sequence.length = frame + 1;
    }

    void addSequence(const NumberedGroup& group) {
        Sequence sequence;
        sequence.codec = codecOf(*group.members.front().item);
        if (sequence.codec == "tiff" && group.members.size() == 1 && !plan_.sequences.empty() &&
            group.members.front().item->size > 0) {
            plan_.verbatim.push_back({group.members.front().item});
            return;
        }
        addFrames(sequence, group);
        if (sequence.frames.empty()) return;
        if (!hasRoom(plan_.sequences.size(), mostSequences) || !findModel(sequence)) {
            plan_.verbatim.insert(plan_.verbatim.end(), sequence.frames.begin(), sequence.frames.end());
            return;
        }
        const std::string_view name = group.members.front().item->name;
        VideoInfo& video = sequence.video;
        if (group.place) video.tags["FIRST_FRAME_NUMBER"] = std::to_string(group.members.front().number);
        if (!video.frameRate.known()) {
            video.frameRate = {24, 1};
            journal_.note("the input gives no frame rate: 24 is assumed (--fps sets it)");
        }
        if (video.timecode) {
            const auto model = std::ranges::find(sequence.frames, sequence.model, &Member::item);
            video.timecode = video.timecode->advanced(-model->frame.value_or(0), video.frameRate);
        }
        if (sequence.picture.turned) {
            journal_.note(fmt::format("the sequence of {} plays as it is stored, not upright", name));
        }
        plan_.sequences.push_back(std::move(sequence));
    }

    bool findModel(Sequence& sequence) {
        std::vector<media::Fault> unreadable;
        for (const Item* item : likelyModels(sequence.frames)) {
            try {
                takeModel(sequence, *item);
                return true;
            } catch (const DataError& error) {
                // Compressed TIFF is an ordinary thing to find, and loses nothing as it is.
                if (sequence.codec == "tiff" && dynamic_cast<const UnsupportedData*>(&error) != nullptr) {
                    journal_.note(
                        fmt::format("the sequence of {} is stored verbatim: {}", item->name, error.what()));
                    return false;
                }
                unreadable.push_back({listing_.pathOf(*item), {}, {}, error.what()});
            }
        }
        faults_.insert(faults_.end(), unreadable.begin(), unreadable.end());
        return false;
    }

    void takeModel(Sequence& sequence, const Item& item) {
        const Bytes file = readPicture(listing_, item, [](size_t size) { return Bytes(size); });
        sequence.picture = splitPicture(sequence.codec, file);
        if (sequence.picture.format.isFloat() && sequence.picture.format.model == ColorModel::YCbCr) {
            throw DataError("FFV1 cannot hold YCbCr floats");
        }
        sequence.video = describe({.codec = sequence.codec, .frameRate = frameRate_}, {file});
        sequence.video.width = sequence.picture.width;
        sequence.video.height = sequence.picture.height;
        sequence.video.format = sequence.picture.format;
        sequence.model = &item;
        modelBytes_ += file.size();
        if (modelBytes_ <= mostModelBytes) sequence.modelBytes = file;
    }

    const Listing& listing_;
    Rational frameRate_;
    media::Journal& journal_;
    Plan plan_;
    std::vector<const Item*> pictures_;
    std::vector<media::Fault> faults_;
    uint64_t modelBytes_ = 0;
};

}  // namespace

uint64_t Plan::entryCount() const {
    uint64_t count = sounds.size() + verbatim.size() + nodes.size();
    for (const Sequence& sequence : sequences) count += sequence.frames.size();
    return count;
}

Plan makePlan(const Listing& listing, Rational frameRate, media::Journal& journal) {
    return Planner(listing, frameRate, journal).run();
}

Bytes readPicture(const Listing& listing, const Item& item, const std::function<Bytes(size_t)>& allocate) {
    if (item.size > UINT32_MAX) throw DataError("the file is too large for a picture");
    Bytes bytes = allocate(item.size);
    listing.open(item).readAt(0, bytes);
    return bytes;
}

PictureFile splitFrame(const Sequence& sequence, View file) {
    PictureFile picture = splitPicture(sequence.codec, file);
    checkSamePicture(sequence.video, picture.width, picture.height, picture.format);
    return picture;
}

void noteObstacle(media::Journal& journal, std::string_view name, const std::string& obstacle) {
    if (!obstacle.empty()) journal.note(fmt::format("RAWcooked cannot restore {}: {}", name, obstacle));
}

}  // namespace vulcine::archive
