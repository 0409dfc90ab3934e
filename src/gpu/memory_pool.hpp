#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "gpu/buffer.hpp"

struct VkBuffer_T;

namespace vulcine::gpu {

struct Gpu;

/// One Vulkan allocation, cut into cells of one size.
struct Slab {
    VkBuffer_T* handle = nullptr;
    uint64_t address = 0;
    uint8_t* mapped = nullptr;  ///< Null unless pinned.
    uint64_t size = 0;
};

/// Hands out buffers and keeps them for reuse, since video asks for the same few sizes over and over
/// and Vulkan allocations are slow and limited in number. Thread-safe.
class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
public:
    /// Unused memory goes back to the driver when the pool would pass `budget`. Device memory never
    /// passes it; pinned memory may, for as long as it is all in use.
    MemoryPool(std::shared_ptr<const Gpu> gpu, Memory memory, uint64_t budget);
    ~MemoryPool();

    Buffer allocate(uint64_t size);

    /// The same memory as a buffer, if this pool holds it. Valid while `bytes` is.
    std::optional<Buffer> find(const Bytes& bytes) const;

    uint64_t budget() const { return budget_; }
    uint64_t peak() const;

private:
    struct Block;

    Block& addBlock(uint64_t cellSize);
    std::unique_ptr<Block> createBlock(uint64_t size) const;
    void releaseUnused(uint64_t target);

    std::shared_ptr<const Gpu> gpu_;
    Memory memory_;
    uint64_t budget_;

    mutable std::mutex mutex_;
    std::multimap<uint64_t, std::unique_ptr<Block>> blocks_;  ///< By cell size.
    uint64_t held_ = 0;
    uint64_t peak_ = 0;
};

}  // namespace vulcine::gpu
