#include "gpu/transfer.hpp"

#include <algorithm>
#include <bit>

#include "gpu/commands.hpp"
#include "gpu/memory_pool.hpp"

namespace vulcine::gpu {
namespace {

void copyNow(Context& context, Engine engine, const Buffer& from, const Buffer& to) {
    Commands commands(context, engine);
    commands.copy(from, to);
    commands.run();
}

std::vector<std::function<void()>> uploadSteps(Context& context, const Bytes& from, const Buffer& to,
                                               Pieces pieces) {
    if (const auto pinned = context.pool(Memory::Pinned).find(from)) {
        return {[&context, from, pinned, to] { copyNow(context, Engine::Upload, *pinned, to); }};
    }
    const auto pieceSize = static_cast<size_t>(pieces);
    std::vector<std::function<void()>> steps;
    for (size_t offset = 0; offset < from.size(); offset += pieceSize) {
        const size_t size = std::min(pieceSize, from.size() - offset);
        steps.emplace_back([&context, piece = from.slice(offset, size), target = to.slice(offset, size)] {
            const Buffer staging = context.allocate(std::bit_ceil(piece.size()), Memory::Pinned);
            std::ranges::copy(piece, staging.bytes().data());
            copyNow(context, Engine::Upload, staging.slice(0, piece.size()), target);
        });
    }
    return steps;
}

}  // namespace

void upload(Context& context, const Bytes& from, const Buffer& to) {
    for (const auto& step : uploadSteps(context, from, to, Pieces::Large)) step();
}

std::vector<std::shared_future<void>> startUpload(Context& context, ThreadPool& threads, const Bytes& from,
                                                  const Buffer& to, Pieces pieces) {
    std::vector<std::shared_future<void>> started;
    for (auto& step : uploadSteps(context, from, to, pieces))
        started.emplace_back(threads.submit(std::move(step)));
    return started;
}

Bytes download(Context& context, const Buffer& from, size_t headroom) {
    const Buffer pinned = context.allocate(headroom + from.size(), Memory::Pinned);
    copyNow(context, Engine::Download, from, pinned.slice(headroom, from.size()));
    return pinned.bytes();
}

}  // namespace vulcine::gpu
