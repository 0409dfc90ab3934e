#pragma once

// Text for people and for programs.

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "vulcine/video_info.hpp"

namespace vulcine::cli {

using Json = nlohmann::ordered_json;

/// Writes control characters, and bytes that are not UTF-8, as `\xNN`.
std::string printable(std::string_view text);

/// Prints one line, made printable.
void printLine(std::FILE* stream, std::string_view text);
/// Prints rows with their columns aligned and their cells made printable.
void printTable(std::FILE* stream, const std::vector<std::vector<std::string>>& rows);
/// Valid JSON in ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string jsonText(const Json& value, bool indented);
void printJson(std::FILE* stream, const Json& value);

/// `17.3 MB`, in powers of 1000.
std::string byteText(uint64_t bytes);
/// `24` or `24000/1001`.
std::string ratioText(Rational ratio);

/// Progress on standard error, if that is a terminal. It is gone when destroyed.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted);
    ProgressBar(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    void operator()(int64_t done, std::optional<int64_t> total);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool shown_;
    bool drawn_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lastDrawn_;
};

}  // namespace vulcine::cli
