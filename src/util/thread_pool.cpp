#include "util/thread_pool.hpp"

#include <algorithm>

namespace vulcine {

ThreadPool::ThreadPool(unsigned threads) {
    for (unsigned i = 0; i < threads; ++i) {
        threads_.emplace_back([this, stop = stop_.get_token()] { work(stop); });
    }
}

ThreadPool::~ThreadPool() {
    stop_.request_stop();
}

unsigned ThreadPool::defaultSize() {
    return std::clamp(std::thread::hardware_concurrency(), 2U, 12U);
}

void ThreadPool::enqueue(std::function<void()> task) {
    {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(task));
    }
    wake_.notify_one();
}

void ThreadPool::work(const std::stop_token& stop) {
    while (true) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, stop, [this] { return !tasks_.empty(); });
        if (stop.stop_requested()) return;
        const auto task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
    }
}

}  // namespace vulcine
