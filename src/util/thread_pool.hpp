#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace vulcine {

/// Starts tasks in the order given, on a fixed number of threads.
/// Destruction waits for the tasks that have started and drops the rest.
class ThreadPool {
public:
    explicit ThreadPool(unsigned threads);
    ~ThreadPool();

    /// What the task captured is released as soon as it has run, before its future is ready.
    template <class Task>
    auto submit(Task task) -> std::future<std::invoke_result_t<Task&>> {
        auto packaged = std::make_shared<std::packaged_task<std::invoke_result_t<Task&>()>>(
            [held = std::make_unique<Task>(std::move(task))]() mutable {
                const auto running = std::move(held);
                return (*running)();
            });
        auto future = packaged->get_future();
        enqueue([packaged] { (*packaged)(); });
        return future;
    }

    /// One for each core, within bounds that suit copying and file access.
    static unsigned defaultSize();

private:
    void enqueue(std::function<void()> task);
    void work(const std::stop_token& stop);

    std::stop_source stop_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<std::function<void()>> tasks_;
    std::vector<std::jthread> threads_;
};

template <class Future>
bool isReady(const Future& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Puts off going to sleep until `done()`, for up to a millisecond. Waking a thread can take as long as a
/// short task, and with no other work to hide it, that counts.
template <class Predicate>
void pollBriefly(const Predicate& done) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (!done() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

}  // namespace vulcine
