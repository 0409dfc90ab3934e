#include "media/input_stream.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "media/task_window.hpp"

namespace vulcine::media {

InputStream::InputStream(const fs::path& path, av::ErrorLog& log, Journal& journal, std::stop_token stop)
    : file_(path == "-" ? File(STDIN_FILENO, "standard input") : File(path, O_RDONLY, path)),
      size_(file_.size()),
      log_(log),
      journal_(journal),
      stop_(std::move(stop)) {
    constexpr int bufferSize = 64 << 10;
    const auto onRead = [](void* self, uint8_t* data, int size) {
        return static_cast<InputStream*>(self)->read({data, static_cast<size_t>(size)});
    };
    const auto onSeek = [](void* self, int64_t offset, int whence) {
        return static_cast<InputStream*>(self)->seek(offset, whence);
    };
    io_ = av::own(avio_alloc_context(static_cast<uint8_t*>(av_malloc(bufferSize)), bufferSize, 0, this,
                                     onRead, nullptr, seekable() ? +onSeek : nullptr));
}

std::array<uint8_t, 12> InputStream::tail() const {
    auto bytes = tail_;
    if (size_ >= bytes.size()) file_.readAt(*size_ - bytes.size(), bytes);
    return bytes;
}

int InputStream::read(std::span<uint8_t> bytes) noexcept {
    try {
        const Journal::Timer timer(journal_, "read");
        if (size_) {
            bytes = bytes.first(std::min<uint64_t>(bytes.size(), *size_ - std::min(position_, *size_)));
            splitOverThreads(pool_, bytes.size(), [&](size_t offset, size_t size) {
                file_.readAt(position_ + offset, bytes.subspan(offset, size));
            });
        } else {
            bytes = bytes.first(file_.readSome(bytes, stop_));
            const auto fresh = bytes.last(std::min(bytes.size(), tail_.size()));
            std::copy(fresh.begin(), fresh.end(),
                      std::shift_left(tail_.begin(), tail_.end(), std::ssize(fresh)));
        }
        position_ += bytes.size();
        return bytes.empty() ? AVERROR_EOF : static_cast<int>(bytes.size());
    } catch (const FileError& error) {
        log_.add(error.cause);
        return AVERROR(EIO);
    }
}

int64_t InputStream::seek(int64_t offset, int whence) {
    if (whence == AVSEEK_SIZE) return static_cast<int64_t>(size());
    if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    position_ = offset;
    return offset;
}

}  // namespace vulcine::media
