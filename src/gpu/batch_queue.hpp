#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "util/thread_pool.hpp"

namespace vulcine::gpu {

struct BatchPlan {
    uint64_t items = 1;         ///< The batch that fills the device. Short memory makes it smaller.
    uint64_t bytesPerItem = 0;  ///< Device memory that each item needs, beside what `push` is told.
    unsigned threads = 2;       ///< Batches that may run at once. With 1 they run in order.
};

/// Collects items into batches, runs those in the background, and hands out the results in order.
/// It holds one batch for each thread and one more, which fills as the oldest empties.
template <class Item, class Result>
class BatchQueue {
public:
    /// Returns one result for each item.
    using Work = std::function<std::vector<Result>(std::vector<Item>&)>;

    BatchQueue(const BatchPlan& plan, uint64_t memory, Work work)
        : plan_(plan), memory_(usable(memory)), work_(std::move(work)), threads_(plan.threads) {}

    void push(Item item, uint64_t bytes) {
        bytes += plan_.bytesPerItem;
        flushed_ = false;
        filling_.push_back(std::move(item));
        fillingBytes_ += bytes;
        sizes_.push_back(bytes);
        heldBytes_ += bytes;
        if (filling_.size() >= plan_.items || fillingBytes_ + bytes > memory_ / batches()) launch();
    }

    void flush() {
        launch();
        flushed_ = true;
    }

    /// Whether a result must be taken before the next push, to stay within the memory given.
    bool full() const {
        return !sizes_.empty() &&
               (sizes_.size() >= plan_.items * batches() || heldBytes_ + sizes_.back() > memory_);
    }

    /// Whether nothing was pushed since the last flush.
    bool flushed() const { return flushed_; }

    /// The next result, if it is ready or `wait` is set and its batch has started.
    /// Rethrows what a batch threw, and drops that batch.
    std::optional<Result> pop(bool wait) {
        if (finished_.empty()) {
            if (running_.empty() || !(wait || isReady(running_.front().results))) return std::nullopt;
            collect();
        }
        Result result = std::move(finished_.front());
        finished_.pop_front();
        release(1);
        return result;
    }

private:
    struct Batch {
        size_t size;
        std::future<std::vector<Result>> results;
    };

    /// Leaves room for the pool's rounding and for what the caller holds.
    static uint64_t usable(uint64_t memory) { return memory / 8 * 7; }

    uint64_t batches() const { return plan_.threads + 1; }

    void launch() {
        if (filling_.empty()) return;
        const size_t size = filling_.size();
        running_.push_back({size, threads_.submit([this, items = std::exchange(filling_, {})]() mutable {
                                return work_(items);
                            })});
        fillingBytes_ = 0;
    }

    void collect() {
        Batch batch = std::move(running_.front());
        running_.pop_front();
        if (flushed_ && sizes_.size() == 1) pollBriefly([&] { return isReady(batch.results); });
        try {
            for (Result& result : batch.results.get()) finished_.push_back(std::move(result));
        } catch (...) {
            release(batch.size);
            throw;
        }
    }

    void release(size_t count) {
        for (; count > 0; --count) {
            heldBytes_ -= sizes_.front();
            sizes_.pop_front();
        }
    }

    BatchPlan plan_;
    uint64_t memory_;
    Work work_;

    std::vector<Item> filling_;
    std::deque<Batch> running_;
    std::deque<Result> finished_;
    std::deque<uint64_t> sizes_;  ///< Of every item held, oldest first.
    uint64_t fillingBytes_ = 0;
    uint64_t heldBytes_ = 0;
    bool flushed_ = false;

    ThreadPool threads_;  ///< Last, so that it stops before what its tasks use is destroyed.
};

}  // namespace vulcine::gpu
