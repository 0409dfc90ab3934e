#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "vulcine/device.hpp"
#include "vulcine/error.hpp"

namespace vulcine::media {

/// Damage, and where it is.
struct Fault {
    std::string file;
    std::optional<int64_t> frame;  ///< Counted from 0, in the whole input.
    std::optional<uint32_t> slice;
    std::string cause;

    /// `reel.mkv: frame 12: slice 3: CRC mismatch`.
    std::string text() const;
};

/// Damage that stopped a job.
class FaultError : public DataError {
public:
    explicit FaultError(std::vector<Fault> faults);

    std::vector<Fault> faults;
};

/// What a job has to tell its user, collected from all its threads.
class Journal {
public:
    /// Adds its own lifetime to a stage.
    class Timer {
    public:
        Timer(Journal& journal, const char* stage) : journal_(journal), stage_(stage) {}
        Timer(const Timer&) = delete;
        ~Timer();

    private:
        Journal& journal_;
        const char* stage_;
        std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    };

    explicit Journal(bool salvage = false) : salvage_(salvage) {}

    bool salvages() const { return salvage_; }

    /// Throws FaultError, unless the job salvages.
    void report(std::vector<Fault> faults);
    void report(const Fault& fault) { report(std::vector{fault}); }

    /// Records something that was dropped, changed or assumed. Repeats are ignored.
    void note(const std::string& text);

    /// In order of frames.
    std::vector<Fault> faults() const;
    std::vector<std::string> notes() const;
    std::vector<StageTiming> timings() const;

private:
    const bool salvage_;
    mutable std::mutex mutex_;
    std::vector<Fault> faults_;
    std::vector<std::string> notes_;
    std::vector<StageTiming> timings_;
};

}  // namespace vulcine::media
