#pragma once

#include "command.hpp"
#include "jobs/job.hpp"

namespace vulcine::cli {

/// The options of the commands that read video.
class InputOptions {
public:
    /// The input and how to read it.
    void addBasic(std::vector<Option>& options);
    /// Those of the commands that decode it.
    void addDecoding(std::vector<Option>& options);

    jobs::Input input() const;
    jobs::PendingDevice openDevice(const Globals& globals) const;
    bool timings() const { return timings_; }

private:
    jobs::Input input_;
    media::RawFormat raw_;
    bool noFallback_ = false;
    bool timings_ = false;
};

}  // namespace vulcine::cli
