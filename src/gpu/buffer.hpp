#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "vulcine/packet.hpp"

namespace vulcine::gpu {

struct Slab;

enum class Memory {
    Device,
    Pinned,  ///< Host memory that the device can read and write.
};

/// A range of Vulkan memory with shared ownership. A new one holds whatever its last user left.
class Buffer {
public:
    /// A new buffer starts on a multiple of this within its slab, and on an address that suits any load.
    static constexpr uint64_t alignment = 256;
    /// A new buffer is followed by this many bytes that shaders may read, so that they can fetch ahead.
    static constexpr uint64_t slack = 64;

    Buffer() = default;
    Buffer(std::shared_ptr<const Slab> slab, uint64_t offset, uint64_t size)
        : slab_(std::move(slab)), offset_(offset), size_(size) {}

    explicit operator bool() const { return slab_ != nullptr; }
    uint64_t size() const { return size_; }
    uint64_t address() const;
    Buffer slice(uint64_t offset, uint64_t size) const { return {slab_, offset_ + offset, size}; }

    /// The contents of a pinned buffer.
    Bytes bytes() const;
    template <class T>
    std::span<T> as() const {
        return {reinterpret_cast<T*>(bytes().data()), size_ / sizeof(T)};
    }

    const Slab& slab() const { return *slab_; }
    uint64_t offset() const { return offset_; }

private:
    std::shared_ptr<const Slab> slab_;
    uint64_t offset_ = 0;
    uint64_t size_ = 0;
};

}  // namespace vulcine::gpu
