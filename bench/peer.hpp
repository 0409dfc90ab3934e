#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vulcine::bench {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// An ffmpeg program. Its arguments never pass through a shell.
class Peer {
public:
    explicit Peer(std::string program) : program_(std::move(program)) {}

    std::string version() const;

    /// Runs it to its end, and returns what it printed. Throws Error if it fails.
    std::string run(const Words& arguments) const;

    /// The MD5 of each of the first `count` frames of an input, in a layout.
    Words hashes(const Words& input, const std::string& layout, size_t count) const;

    /// The frames a second of a job that has no end, once it has started. No value if it fails.
    std::optional<double> rate(const Words& job, double seconds) const;

private:
    std::string program_;
};

}  // namespace vulcine::bench
