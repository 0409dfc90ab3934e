#include "jobs/proxy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "picture/frames.hpp"

namespace vulcine::jobs {
namespace {

using namespace archive;

/// Numbers that leap further than this are not those of one reel.
constexpr int64_t mostBlackFrames = 100'000;

fs::path folderOf(const Listing::Item& item) {
    return fs::path(item.name).parent_path();
}

/// A sound is the first sequence's unless it lies beside another's frames and not beside its own.
bool goesWithFirstSequence(const Sound& sound, const Plan& plan) {
    const auto beside = std::ranges::find(plan.sequences, folderOf(*sound.item),
                                          [](const Sequence& sequence) { return folderOf(*sequence.model); });
    return beside == plan.sequences.begin() || beside == plan.sequences.end();
}

void noteWhatIsShown(const Plan& plan, media::Journal& journal) {
    const Sequence& first = plan.sequences.front();
    if (plan.sequences.size() > 1) {
        journal.note(fmt::format("of {} sequences it shows only that of {}", plan.sequences.size(),
                                 first.frames.front().item->name));
    }
    if (first.picture.turned) journal.note("it plays as the frames are stored, not upright");
}

}  // namespace

Proxy::Proxy(const StoreOptions& options, const Listing& listing, const Plan& plan, const Device& device)
    : device_(device),
      target_(options.proxy.path, "prores"),
      journal_(std::make_shared<media::Journal>(options.salvage)),
      source_(plan.sequences.front().video),
      length_(plan.sequences.front().length) {
    if (length_ - std::ssize(plan.sequences.front().frames) > mostBlackFrames) {
        throw Error(
            fmt::format("over {} frames are missing, which is too many for a proxy", mostBlackFrames));
    }
    noteWhatIsShown(plan, *journal_);
    const Coding coding =
        codingFor(target_, {{"profile", options.proxy.profile}}, source_, {.size = options.proxy.size});
    encoding_ = std::make_unique<Encoding>(device, source_, coding, memory(), *journal_);

    reel_.name = options.folder;
    reel_.video = encoding_->info();
    reel_.timeBase = media::inverse(source_.frameRate);
    reel_.frameCount = length_;
    for (const Sound& sound : plan.sounds) {
        if (goesWithFirstSequence(sound, plan)) {
            sounds_.add(listing.pathOf(*sound.item), reel_, journal_);
        } else {
            journal_->note(fmt::format("{} lies beside another sequence and is left out", sound.item->name));
        }
    }
    sink_ = media::openSink(target_, reel_, {.overwrite = options.overwrite, .journal = journal_});
}

void Proxy::add(const Frame& frame, int64_t index) {
    sendBlackUntil(index);
    send(frame);
}

void Proxy::flush() {
    sendBlackUntil(length_);
    encoding_->flush(write_);
    encoding_.reset();
    writeSound(std::nullopt);
    if (blackFrames_ > 0) {
        journal_->note(fmt::format("black stands in for {} of its {} frames", blackFrames_, length_));
    }
}

void Proxy::commit(ArchiveReport& report) {
    report.proxy = {target_.path, reel_.video};
    try {
        report.proxy->bytes = sink_->finish();
    } catch (const Error& error) {
        throw Error(fmt::format("the archive is written, but its proxy is not: {}", error.what()));
    }
    for (const std::string& note : journal_->notes()) report.notes.push_back("proxy: " + note);
    for (const media::Fault& fault : journal_->faults()) report.faults.push_back(fault);
}

void Proxy::send(Frame frame) {
    frame.time = sent_++;
    frame.duration = 1;
    writeSound(sent_);
    encoding_->send(std::move(frame), write_);
}

void Proxy::sendBlackUntil(int64_t index) {
    if (sent_ >= index) return;
    const Frame black = allocateFrame(device_.context(), source_.width, source_.height, source_.format);
    gpu::Commands commands(device_.context());
    fillBlack(commands, black, source_.color.range);
    commands.run();
    blackFrames_ += index - sent_;
    while (sent_ < index) send(black);
}

void Proxy::writeSound(std::optional<int64_t> until) {
    while (const auto packet = sounds_.read(reel_, until)) sink_->write(*packet);
}

}  // namespace vulcine::jobs
