#include "gpu/transfer.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "gpu/commands.hpp"
#include "gpu/memory_pool.hpp"

namespace vulcine::gpu {
namespace {

/// Ordinary memory is staged this much at a time, which spreads a large packet over several threads.
constexpr size_t pieceSize = 4 << 20;
constexpr size_t urgentShare = 1 << 20;

/// Goes around the caches, from which a device reads several times slower than from memory. `to` is aligned.
void copyForDevice(const Bytes& from, uint8_t* to) {
    size_t done = 0;
#ifdef __SSE2__
    const auto* source = reinterpret_cast<const __m128i*>(from.data());
    auto* target = reinterpret_cast<__m128i*>(to);
    const size_t count = from.size() / sizeof(__m128i);
    for (size_t i = 0; i < count; ++i) _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
    _mm_sfence();
    done = count * sizeof(__m128i);
#endif
    std::copy(from.begin() + done, from.end(), to + done);
}

void copyNow(Context& context, Engine engine, const Buffer& from, const Buffer& to) {
    Commands commands(context, engine);
    commands.copy(from, to);
    commands.run();
}

/// Threads copy shares of it to pinned memory, and the last to finish submits it.
class Piece {
public:
    Piece(Context& context, Bytes from, Buffer to)
        : context_(context), from_(std::move(from)), to_(std::move(to)), left_(from_.size()) {}

    void stage(size_t offset, size_t size) {
        // Not before it is needed, since many pieces may be waiting their turn.
        std::call_once(allocated_,
                       [&] { staging_ = context_.allocate(std::bit_ceil(from_.size()), Memory::Pinned); });
        copyForDevice(from_.slice(offset, size), staging_.bytes().data() + offset);
        if ((left_ -= size) == 0)
            copyNow(context_, Engine::Upload, std::exchange(staging_, {}).slice(0, from_.size()), to_);
    }

private:
    Context& context_;
    Bytes from_;
    Buffer to_;
    std::once_flag allocated_;
    Buffer staging_;
    std::atomic<size_t> left_;
};

std::vector<std::function<void()>> uploadSteps(Context& context, const Bytes& from, const Buffer& to,
                                               size_t share) {
    if (const auto pinned = context.pool(Memory::Pinned).find(from)) {
        return {[&context, from, pinned, to] { copyNow(context, Engine::Upload, *pinned, to); }};
    }
    std::vector<std::function<void()>> steps;
    for (size_t start = 0; start < from.size(); start += pieceSize) {
        const size_t size = std::min(pieceSize, from.size() - start);
        const auto piece = std::make_shared<Piece>(context, from.slice(start, size), to.slice(start, size));
        for (size_t offset = 0; offset < size; offset += share) {
            steps.emplace_back([=] { piece->stage(offset, std::min(share, size - offset)); });
        }
    }
    return steps;
}

}  // namespace

void upload(Context& context, const Bytes& from, const Buffer& to) {
    for (const auto& step : uploadSteps(context, from, to, pieceSize)) step();
}

std::vector<std::shared_future<void>> startUpload(Context& context, ThreadPool& threads, const Bytes& from,
                                                  const Buffer& to, bool urgent) {
    std::vector<std::shared_future<void>> started;
    for (auto& step : uploadSteps(context, from, to, urgent ? urgentShare : pieceSize))
        started.emplace_back(threads.submit(std::move(step)));
    return started;
}

Bytes download(Context& context, const Buffer& from, size_t headroom) {
    const Buffer pinned = context.allocate(headroom + from.size(), Memory::Pinned);
    copyNow(context, Engine::Download, from, pinned.slice(headroom, from.size()));
    return pinned.bytes();
}

}  // namespace vulcine::gpu
