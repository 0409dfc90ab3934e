#include "media/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace vulcine::media {
namespace {

/// Repeats a system call that a signal interrupted.
template <class Call>
auto checked(const std::string& name, Call call) {
    while (true) {
        const auto result = call();
        if (result >= 0) return result;
        if (errno != EINTR) throw FileError(name, errno);
    }
}

}  // namespace

std::optional<FileId> fileId(const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileId{status.st_dev, status.st_ino};
}

File::File(const fs::path& path, int flags, std::string name)
    : name_(std::move(name)),
      descriptor_(checked(name_, [&] { return open(path.c_str(), flags | O_CLOEXEC, 0666); })) {}

File::File(int standardDescriptor, std::string name)
    : name_(std::move(name)),
      descriptor_(checked(name_, [&] { return fcntl(standardDescriptor, F_DUPFD_CLOEXEC, 0); })) {
    // A pipe is much faster with a larger buffer. Anything else refuses, harmlessly.
    fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
}

File::File(File&& other) noexcept
    : name_(std::move(other.name_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<uint64_t> File::size() const {
    struct stat status {};
    checked(name_, [&] { return fstat(descriptor_, &status); });
    if (!S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
}

void File::readAt(uint64_t offset, std::span<uint8_t> bytes) const {
    while (!bytes.empty()) {
        const size_t count =
            checked(name_, [&] { return pread(descriptor_, bytes.data(), bytes.size(), offset); });
        if (count == 0) throw FileError(name_, "the file shrank while it was read");
        offset += count;
        bytes = bytes.subspan(count);
    }
}

size_t File::readSome(std::span<uint8_t> bytes, const std::stop_token& stop) const {
    constexpr int milliseconds = 100;
    pollfd request{descriptor_, POLLIN};
    while (checked(name_, [&] { return poll(&request, 1, milliseconds); }) == 0) {
        if (stop.stop_requested()) return 0;
    }
    return checked(name_, [&] { return read(descriptor_, bytes.data(), bytes.size()); });
}

void File::write(std::span<const uint8_t> bytes, std::optional<uint64_t> offset) const {
    while (!bytes.empty()) {
        const size_t count = checked(name_, [&] {
            return offset ? pwrite(descriptor_, bytes.data(), bytes.size(), *offset)
                          : ::write(descriptor_, bytes.data(), bytes.size());
        });
        if (offset) *offset += count;
        bytes = bytes.subspan(count);
    }
}

void File::sync() const {
    checked(name_, [&] { return fdatasync(descriptor_); });
}

void File::close() {
    if (::close(std::exchange(descriptor_, -1)) != 0) throw FileError(name_, errno);
}

}  // namespace vulcine::media
