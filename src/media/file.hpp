#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>

#include "vulcine/error.hpp"

namespace vulcine::media {

namespace fs = std::filesystem;

/// Device and inode: the same for every name of a file.
using FileId = std::pair<uint64_t, uint64_t>;

/// No value if there is no such file.
std::optional<FileId> fileId(const fs::path& path);

/// The operating system refused something.
class FileError : public Error {
public:
    FileError(const std::string& name, const std::string& cause) : Error(name + ": " + cause), cause(cause) {}
    FileError(const std::string& name, int error) : FileError(name, std::generic_category().message(error)) {}

    std::string cause;
};

/// An open file, pipe or device. Every failure throws FileError.
class File {
public:
    /// Takes the flags of open(2). `name` stands for the file in messages.
    File(const fs::path& path, int flags, std::string name);
    /// Opens standard input or output afresh.
    File(int standardDescriptor, std::string name);
    File(File&& other) noexcept;
    ~File();

    const std::string& name() const { return name_; }
    /// No value for a pipe or device.
    std::optional<uint64_t> size() const;

    /// Fills `bytes`. Thread-safe.
    void readAt(uint64_t offset, std::span<uint8_t> bytes) const;
    /// Waits for some bytes from a pipe and says how many came: 0 at the end or when stopped.
    size_t readSome(std::span<uint8_t> bytes, const std::stop_token& stop) const;

    /// Writes at `offset`, or else after the last write.
    void write(std::span<const uint8_t> bytes, std::optional<uint64_t> offset = {}) const;
    /// Waits until the data is on the medium.
    void sync() const;
    /// Some file systems report a full disk only here.
    void close();

private:
    std::string name_;
    int descriptor_;
};

}  // namespace vulcine::media
