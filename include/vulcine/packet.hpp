#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace vulcine {

/// Host memory with shared ownership. Copies are cheap and refer to the same bytes.
class Bytes {
public:
    Bytes() = default;
    /// Allocates uninitialised memory. `Device::allocate` gives memory that uploads faster.
    explicit Bytes(size_t size) : Bytes(std::shared_ptr<uint8_t[]>(new uint8_t[size]), size) {}
    /// Refers to memory that stays valid for as long as `owner` lives.
    Bytes(std::span<uint8_t> bytes, std::shared_ptr<const void> owner)
        : bytes_(bytes), owner_(std::move(owner)) {}

    uint8_t* data() const { return bytes_.data(); }
    size_t size() const { return bytes_.size(); }
    bool empty() const { return bytes_.empty(); }
    uint8_t* begin() const { return data(); }
    uint8_t* end() const { return data() + size(); }
    Bytes slice(size_t offset, size_t size) const { return {bytes_.subspan(offset, size), owner_}; }

private:
    Bytes(const std::shared_ptr<uint8_t[]>& memory, size_t size) : Bytes({memory.get(), size}, memory) {}

    std::span<uint8_t> bytes_;
    std::shared_ptr<const void> owner_;
};

/// One coded frame in host memory. For DPX that is a whole file.
struct Packet {
    Bytes data;
    /// In any unit the caller likes: codecs only pass them from packet to frame and back.
    int64_t time = 0;
    int64_t duration = 0;
};

}  // namespace vulcine
