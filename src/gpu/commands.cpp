#include "gpu/commands.hpp"

#include <cstring>

#include "gpu/memory_pool.hpp"
#include "gpu/pipelines.hpp"
#include "gpu/queues.hpp"

namespace vulcine::gpu {

Commands::Commands(Context& context, Engine engine) : context_(context), engine_(engine) {}

Commands::~Commands() = default;

Recording& Commands::recording(const char* stage) {
    guarded([&] {
        if (!recording_) recording_ = context_.queues().begin(engine_);
        context_.queues().markStage(*recording_, stage);
    });
    return *recording_;
}

void Commands::dispatch(const Kernel& kernel, std::span<const std::byte> arguments, Grid grid) {
    Pipelines& pipelines = context_.pipelines();
    const vk::Pipeline pipeline = guarded([&] { return pipelines.get(kernel); });
    const auto& commands = recording(kernel.shader->name).commands;
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
    commands.pushConstants<std::byte>(pipelines.layout(), vk::ShaderStageFlagBits::eCompute, 0,
                                      {static_cast<uint32_t>(arguments.size()), arguments.data()});
    commands.dispatch(grid.x, grid.y, grid.z);
}

void Commands::copy(const Buffer& from, const Buffer& to) {
    if (from.size() == 0) return;
    if (from.size() > to.size()) throw std::logic_error("a copy is larger than its destination");
    const char* stage = engine_ == Engine::Upload     ? "upload"
                        : engine_ == Engine::Download ? "download"
                                                      : "copy";
    recording(stage).commands.copyBuffer(from.slab().handle, to.slab().handle,
                                         vk::BufferCopy{from.offset(), to.offset(), from.size()});
}

void Commands::fill(const Buffer& buffer, uint32_t word) {
    if (buffer.size() == 0) return;
    recording("fill").commands.fillBuffer(buffer.slab().handle, buffer.offset(), buffer.size(), word);
}

void Commands::barrier() {
    if (!recording_) return;
    using enum vk::AccessFlagBits;
    const auto stages = vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer;
    const vk::MemoryBarrier everything{.srcAccessMask = eMemoryWrite,
                                       .dstAccessMask = eMemoryRead | eMemoryWrite};
    recording_->commands.pipelineBarrier(stages, stages, {}, everything, {}, {});
}

Buffer Commands::upload(std::span<const std::byte> bytes) {
    const Buffer staging = held_.emplace_back(context_.allocate(bytes.size(), Memory::Pinned));
    Buffer table = held_.emplace_back(context_.allocate(bytes.size()));
    if (!bytes.empty()) std::memcpy(staging.bytes().data(), bytes.data(), bytes.size());
    copy(staging, table);
    barrier();
    return table;
}

Buffer Commands::download(const Buffer& buffer) {
    Buffer staging = held_.emplace_back(context_.allocate(buffer.size(), Memory::Pinned));
    barrier();
    copy(buffer, staging);
    return staging;
}

void Commands::run() {
    if (recording_) guarded([&] { context_.queues().run(std::move(recording_), engine_); });
}

}  // namespace vulcine::gpu
