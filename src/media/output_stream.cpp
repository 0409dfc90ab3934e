#include "media/output_stream.hpp"

#include <cstring>

namespace vulcine::media {

OutputStream::OutputStream(File file, bool seekable, Journal& journal)
    : file_(std::move(file)), seekable_(seekable), journal_(journal) {
    constexpr int bufferSize = 1 << 20;
    // The data is const in some versions of libavformat and not in others.
    const auto onWrite = [](void* self, auto* data, int size) -> int {
        return static_cast<OutputStream*>(self)->write({data, static_cast<size_t>(size)});
    };
    const auto onSeek = [](void* self, int64_t offset, int whence) -> int64_t {
        if (whence != SEEK_SET) return AVERROR(EINVAL);
        static_cast<OutputStream*>(self)->position_ = offset;
        return offset;
    };
    io_ = av::own(avio_alloc_context(static_cast<uint8_t*>(av_malloc(bufferSize)), bufferSize, 1, this,
                                     nullptr, onWrite, seekable ? +onSeek : nullptr));
    // Packets come whole, and not by way of the buffer.
    io_->direct = 1;
}

void OutputStream::substitute(std::string original, std::string replacement) {
    original_ = std::move(original);
    replacement_ = std::move(replacement);
}

void OutputStream::checkWrites() const {
    if (failure_) std::rethrow_exception(failure_);
}

uint64_t OutputStream::close() {
    avio_flush(io_.get());
    checkWrites();
    writes_.drain();
    if (seekable_) file_.sync();
    file_.close();
    return size_;
}

int OutputStream::write(std::span<const uint8_t> bytes) noexcept {
    try {
        const Bytes copy(bytes.size());
        splitOverThreads(copiers_, bytes.size(), [&](size_t offset, size_t size) {
            std::memcpy(copy.data() + offset, bytes.data() + offset, size);
        });
        if (!original_.empty()) applySubstitution(copy);
        writes_.post(copy.size(), [this, copy, offset = seekable_ ? std::optional(position_) : std::nullopt] {
            const Journal::Timer timer(journal_, "write");
            file_.write(copy, offset);
        });
        position_ += bytes.size();
        size_ = std::max(size_, position_);
        return static_cast<int>(bytes.size());
    } catch (...) {
        failure_ = std::current_exception();
        return AVERROR(EIO);
    }
}

void OutputStream::applySubstitution(const Bytes& bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (const size_t found = substitutedAt_ ? text.npos : text.find(original_); found != text.npos) {
        substitutedAt_ = position_ + found;
    }
    if (substitutedAt_ >= position_ && *substitutedAt_ + replacement_.size() <= position_ + bytes.size()) {
        std::copy(replacement_.begin(), replacement_.end(), bytes.data() + (*substitutedAt_ - position_));
    }
}

}  // namespace vulcine::media
