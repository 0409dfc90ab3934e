#include "media/journal.hpp"

#include <algorithm>

#include "vulcine/frame.hpp"

namespace vulcine::media {

std::string Fault::text() const {
    return file + (frame ? ": frame " + std::to_string(*frame) : "") + ": " + Damage{slice, cause}.text();
}

FaultError::FaultError(std::vector<Fault> faults)
    : DataError(faults.at(0).text()), faults(std::move(faults)) {}

Journal::Timer::~Timer() {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    const std::scoped_lock lock(journal_.mutex_);
    auto& timings = journal_.timings_;
    auto timing = std::find_if(timings.begin(), timings.end(), [&](auto& t) { return t.stage == stage_; });
    if (timing == timings.end()) timing = timings.insert(timing, {stage_});
    timing->seconds += elapsed.count();
    ++timing->runs;
}

void Journal::report(std::vector<Fault> faults) {
    if (faults.empty()) return;
    if (!salvage_) throw FaultError(std::move(faults));
    const std::scoped_lock lock(mutex_);
    faults_.insert(faults_.end(), faults.begin(), faults.end());
}

void Journal::note(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    if (std::find(notes_.begin(), notes_.end(), text) == notes_.end()) notes_.push_back(text);
}

std::vector<Fault> Journal::faults() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Fault> sorted = faults_;
    std::stable_sort(sorted.begin(), sorted.end(), [](auto& a, auto& b) { return a.frame < b.frame; });
    return sorted;
}

std::vector<std::string> Journal::notes() const {
    const std::scoped_lock lock(mutex_);
    return notes_;
}

std::vector<StageTiming> Journal::timings() const {
    const std::scoped_lock lock(mutex_);
    return timings_;
}

}  // namespace vulcine::media
