#pragma once

#include <algorithm>
#include <deque>
#include <future>
#include <span>
#include <vector>

#include "util/math.hpp"
#include "util/thread_pool.hpp"

namespace vulcine::media {

constexpr size_t mebibyte = size_t{1} << 20;

/// Runs tasks in the background and gives their results, or their exceptions, in order.
/// What is in flight is bounded in bytes and in number. With one thread it is a pipeline stage.
/// Declare it after whatever its tasks use.
template <class Result>
class TaskWindow {
public:
    TaskWindow(unsigned threads, size_t maxBytes) : maxBytes_(maxBytes), pool_(threads) {}

    bool empty() const { return tasks_.empty(); }
    bool full() const { return tasks_.size() >= maxTasks || (tasks_.size() >= 2 && bytes_ >= maxBytes_); }
    /// Whether to `pop` before the next `push`.
    bool due() const { return full() || (!empty() && isReady(tasks_.front().result)); }

    /// `bytes` is the memory that the task or its result holds.
    template <class Task>
    void push(size_t bytes, Task task) {
        tasks_.push_back({pool_.submit(std::move(task)), bytes});
        bytes_ += bytes;
    }

    /// Waits for the oldest task.
    Result pop() {
        Entry oldest = std::move(tasks_.front());
        tasks_.pop_front();
        bytes_ -= oldest.bytes;
        return oldest.result.get();
    }

    /// For tasks with no result: waits for room, then pushes.
    template <class Task>
    void post(size_t bytes, Task task) {
        while (due()) pop();
        push(bytes, std::move(task));
    }

    void drain() {
        while (!empty()) pop();
    }

private:
    struct Entry {
        std::future<Result> result;
        size_t bytes;
    };

    static constexpr size_t maxTasks = 128;
    size_t maxBytes_;
    size_t bytes_ = 0;
    std::deque<Entry> tasks_;
    ThreadPool pool_;
};

/// Calls `work(offset, size)` on pieces of `total` bytes, side by side if there are many, and waits.
template <class Work>
void splitOverThreads(ThreadPool& pool, size_t total, const Work& work) {
    const size_t piece = std::clamp(total / 8, mebibyte / 2, 2 * mebibyte);
    if (total <= piece) return work(0, total);
    std::vector<std::future<void>> pieces;
    pieces.reserve(divideUp(total, piece));
    for (size_t offset = 0; offset < total; offset += piece) {
        pieces.push_back(pool.submit([&, offset] { work(offset, std::min(total - offset, piece)); }));
    }
    for (const auto& running : pieces) running.wait();
    for (auto& done : pieces) done.get();
}

}  // namespace vulcine::media
