#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace vulcine::cli {
namespace {

/// The length of the character that a text starts with, or 0 if it is a control or is not UTF-8.
size_t printableLength(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
    const size_t length = std::countl_one(lead);
    if (length < 2 || length > 4 || length > text.size()) return 0;
    uint32_t code = lead & (0x7f >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3f);
    }
    // The least of two bytes leaves out the C1 controls.
    constexpr std::array<uint32_t, 5> least{0, 0, 0xa0, 0x800, 0x10000};
    return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

void put(std::FILE* stream, const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stream);
}

std::string clockText(double seconds) {
    const int64_t whole = std::llround(seconds);
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t length = printableLength(text);
        result += length > 0 ? std::string(text.substr(0, length))
                             : fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return result;
}

void printLine(std::FILE* stream, std::string_view text) {
    put(stream, printable(text) + "\n");
}

void printTable(std::FILE* stream, const std::vector<std::vector<std::string>>& rows) {
    std::vector<size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], printable(row[i]).size());
    }
    for (const auto& row : rows) {
        std::string line;
        for (size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            line += cell + std::string(i + 1 < row.size() ? widths[i] + 2 - cell.size() : 0, ' ');
        }
        put(stream, line + "\n");
    }
}

std::string jsonText(const Json& value, bool indented) {
    return value.dump(indented ? 2 : -1, ' ', true, Json::error_handler_t::replace);
}

void printJson(std::FILE* stream, const Json& value) {
    put(stream, jsonText(value, true) + "\n");
}

std::string byteText(uint64_t bytes) {
    auto value = static_cast<double>(bytes);
    if (value < 1000) return fmt::format("{} bytes", bytes);
    for (const char* unit : {"kB", "MB", "GB"}) {
        value /= 1000;
        if (value < 1000) return fmt::format("{:.1f} {}", value, unit);
    }
    return fmt::format("{:.2f} TB", value / 1000);
}

std::string ratioText(Rational ratio) {
    return ratio.den == 1 ? std::to_string(ratio.num) : fmt::format("{}/{}", ratio.num, ratio.den);
}

ProgressBar::ProgressBar(bool wanted) : shown_(wanted && isatty(STDERR_FILENO) != 0) {}

void ProgressBar::operator()(int64_t done, std::optional<int64_t> total) {
    constexpr int64_t width = 24;
    const auto now = Clock::now();
    if (!shown_ || now - lastDrawn_ < std::chrono::milliseconds(100)) return;
    lastDrawn_ = now;
    const double fps = static_cast<double>(done) / std::chrono::duration<double>(now - start_).count();
    std::string line = fmt::format("{} frames, {:.1f} fps", done, fps);
    if (total >= done) {
        const int64_t filled = width * done / *total;
        line = fmt::format("[{}{}] {}/{} frames, {:.1f} fps, {} left", std::string(filled, '#'),
                           std::string(width - filled, '.'), done, *total, fps,
                           clockText(static_cast<double>(*total - done) / fps));
    }
    put(stderr, "\r" + line + "\x1b[K");
    drawn_ = true;
}

void ProgressBar::clear() {
    if (std::exchange(drawn_, false)) put(stderr, "\r\x1b[K");
}

}  // namespace vulcine::cli
