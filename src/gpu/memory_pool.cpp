#include "gpu/memory_pool.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "gpu/vulkan.hpp"
#include "util/math.hpp"

namespace vulcine::gpu {
namespace {

constexpr uint64_t mebibyte = 1 << 20;

/// Sizes fall into 16 classes for each doubling, so that packets of slightly different sizes share cells.
uint64_t cellSizeFor(uint64_t size) {
    size += Buffer::slack;
    return roundUp(size, std::max(std::bit_floor(size) / 16, Buffer::alignment));
}

uint32_t findMemoryType(const Gpu& gpu, uint32_t allowed, Memory memory) {
    using enum vk::MemoryPropertyFlagBits;
    const auto preferences = memory == Memory::Device ? std::vector<vk::MemoryPropertyFlags>{eDeviceLocal}
                                                      : std::vector<vk::MemoryPropertyFlags>{
                                                            eHostVisible | eHostCoherent | eHostCached,
                                                            eHostVisible | eHostCoherent};
    const auto properties = gpu.adapter.handle.getMemoryProperties();
    for (const auto flags : preferences) {
        for (uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
            if ((allowed >> type & 1) != 0 && (properties.memoryTypes[type].propertyFlags & flags) == flags) {
                return type;
            }
        }
    }
    throw DeviceError("the device has no memory type that suits buffers");
}

}  // namespace

uint64_t Buffer::address() const {
    return slab_->address + offset_;
}

Bytes Buffer::bytes() const {
    return {{slab_->mapped + offset_, size_}, slab_};
}

struct MemoryPool::Block {
    vk::raii::DeviceMemory memory{nullptr};
    vk::raii::Buffer buffer{nullptr};
    Slab slab;
    size_t cells = 0;
    std::vector<uint64_t> freeOffsets;
};

MemoryPool::MemoryPool(std::shared_ptr<const Gpu> gpu, Memory memory, uint64_t budget)
    : gpu_(std::move(gpu)), memory_(memory), budget_(budget) {}

MemoryPool::~MemoryPool() = default;

Buffer MemoryPool::allocate(uint64_t size) {
    const uint64_t cellSize = cellSizeFor(size);
    std::unique_lock lock(mutex_);
    const auto last = blocks_.upper_bound(cellSize + cellSize / 8);
    const auto found = std::find_if(blocks_.lower_bound(cellSize), last,
                                    [](const auto& entry) { return !entry.second->freeOffsets.empty(); });
    Block& block = found != last ? *found->second : addBlock(cellSize);
    const uint64_t offset = block.freeOffsets.back();
    block.freeOffsets.pop_back();
    lock.unlock();

    const auto giveBack = [pool = shared_from_this(), &block, offset](const Slab* /*slab*/) {
        const std::scoped_lock guard(pool->mutex_);
        block.freeOffsets.push_back(offset);
    };
    return {std::shared_ptr<const Slab>(&block.slab, giveBack), offset, size};
}

MemoryPool::Block& MemoryPool::addBlock(uint64_t cellSize) {
    // A size in demand gets ever larger blocks, up to a small share of the budget.
    const uint64_t largest = std::min(budget_ / 128, 64 * mebibyte);
    const uint64_t wanted = std::max(cellSize << std::min<size_t>(blocks_.count(cellSize), 16), mebibyte / 4);
    const uint64_t cells = std::max<uint64_t>(std::min(wanted, largest) / cellSize, 1);
    const uint64_t size = cells * cellSize;

    releaseUnused(budget_ - std::min(size, budget_));
    if (memory_ == Memory::Device && held_ + size > budget_) {
        throw DeviceError(fmt::format("the job needs more than the {} MiB of GPU memory that it may use",
                                      budget_ / mebibyte));
    }
    auto block = createBlock(size);
    if (!block) {
        releaseUnused(0);
        block = createBlock(size);
    }
    if (!block) {
        throw DeviceError(fmt::format("out of {} memory: {} MiB more were needed beside {} MiB in use",
                                      memory_ == Memory::Device ? "GPU" : "pinned host",
                                      divideUp(size, mebibyte), held_ / mebibyte));
    }
    block->cells = cells;
    for (uint64_t cell = 0; cell < cells; ++cell) block->freeOffsets.push_back(cell * cellSize);
    held_ += size;
    peak_ = std::max(peak_, held_);
    return *blocks_.emplace(cellSize, std::move(block))->second;
}

/// Null when the driver is out of memory.
std::unique_ptr<MemoryPool::Block> MemoryPool::createBlock(uint64_t size) const {
    return guarded([&]() -> std::unique_ptr<Block> {
        using enum vk::BufferUsageFlagBits;
        const vk::raii::Device& device = gpu_->device;
        const std::array families{gpu_->compute.index, gpu_->transfer.index};
        const bool shared = gpu_->transfer.count > 0;
        const vk::MemoryAllocateFlagsInfo addressable{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};

        auto block = std::make_unique<Block>();
        try {
            block->buffer = device.createBuffer(
                {.size = size,
                 .usage = eStorageBuffer | eShaderDeviceAddress | eTransferSrc | eTransferDst,
                 .sharingMode = shared ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
                 .queueFamilyIndexCount = shared ? 2U : 0U,
                 .pQueueFamilyIndices = families.data()});
            const auto needs = block->buffer.getMemoryRequirements();
            block->memory = device.allocateMemory(
                {.pNext = &addressable,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = findMemoryType(*gpu_, needs.memoryTypeBits, memory_)});
        } catch (const vk::OutOfDeviceMemoryError&) {
            return nullptr;
        } catch (const vk::OutOfHostMemoryError&) {
            return nullptr;
        }
        block->buffer.bindMemory(*block->memory, 0);
        void* mapped = memory_ == Memory::Pinned ? block->memory.mapMemory(0, VK_WHOLE_SIZE) : nullptr;
        block->slab = {*block->buffer, device.getBufferAddress({.buffer = *block->buffer}),
                       static_cast<uint8_t*>(mapped), size};
        return block;
    });
}

void MemoryPool::releaseUnused(uint64_t target) {
    for (auto entry = blocks_.begin(); entry != blocks_.end() && held_ > target;) {
        const Block& block = *entry->second;
        if (block.freeOffsets.size() == block.cells) {
            held_ -= block.slab.size;
            entry = blocks_.erase(entry);
        } else {
            ++entry;
        }
    }
}

std::optional<Buffer> MemoryPool::find(const Bytes& bytes) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [cellSize, block] : blocks_) {
        const Slab& slab = block->slab;
        const uint64_t offset =
            reinterpret_cast<uintptr_t>(bytes.data()) - reinterpret_cast<uintptr_t>(slab.mapped);
        if (offset < slab.size) return Buffer({std::shared_ptr<void>(), &slab}, offset, bytes.size());
    }
    return std::nullopt;
}

uint64_t MemoryPool::peak() const {
    const std::scoped_lock lock(mutex_);
    return peak_;
}

}  // namespace vulcine::gpu
