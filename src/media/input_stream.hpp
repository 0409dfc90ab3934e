#pragma once

#include <array>

#include "media/file.hpp"
#include "media/journal.hpp"
#include "media/libav.hpp"
#include "util/thread_pool.hpp"

namespace vulcine::media {

/// A file or pipe as libavformat reads it. Large reads go straight to their packet, on several threads.
class InputStream {
public:
    /// `-` is standard input. Failures to read go to `log`.
    InputStream(const fs::path& path, av::ErrorLog& log, Journal& journal, std::stop_token stop);

    AVIOContext* io() const { return io_.get(); }
    const File& file() const { return file_; }
    bool seekable() const { return size_.has_value(); }
    /// For a pipe, what has been read so far.
    uint64_t size() const { return size_.value_or(position_); }
    /// The bytes before `size()`.
    std::array<uint8_t, 12> tail() const;

private:
    int read(std::span<uint8_t> bytes) noexcept;
    int64_t seek(int64_t offset, int whence);

    File file_;
    std::optional<uint64_t> size_;
    av::ErrorLog& log_;
    Journal& journal_;
    std::stop_token stop_;
    uint64_t position_ = 0;
    std::array<uint8_t, 12> tail_{};
    ThreadPool pool_{ThreadPool::defaultSize()};
    av::Owned<AVIOContext> io_;
};

}  // namespace vulcine::media
