#pragma once

#include <exception>
#include <string>

#include "media/file.hpp"
#include "media/journal.hpp"
#include "media/libav.hpp"
#include "media/task_window.hpp"

namespace vulcine::media {

/// A file or pipe as libavformat writes it. One file takes data only so fast, however many threads
/// write it, so a thread does nothing else.
class OutputStream {
public:
    OutputStream(File file, bool seekable, Journal& journal);

    AVIOContext* io() const { return io_.get(); }
    const std::string& name() const { return file_.name(); }

    /// Writes `replacement` wherever the first `original` in the stream is written. They are of one length.
    void substitute(std::string original, std::string replacement);

    /// Throws the failure of an earlier write, if there was one.
    void checkWrites() const;

    /// Waits for all writes, and returns the file's size.
    uint64_t close();

private:
    int write(std::span<const uint8_t> bytes) noexcept;
    void applySubstitution(const Bytes& bytes);

    File file_;
    bool seekable_;
    Journal& journal_;
    uint64_t position_ = 0;
    uint64_t size_ = 0;
    std::string original_;
    std::string replacement_;
    std::optional<uint64_t> substitutedAt_;
    std::exception_ptr failure_;
    av::Owned<AVIOContext> io_;
    ThreadPool copiers_{std::min(ThreadPool::defaultSize(), 4U)};
    TaskWindow<void> writes_{1, 192 * mebibyte};
};

}  // namespace vulcine::media
