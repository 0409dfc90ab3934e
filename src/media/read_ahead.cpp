#include "media/sources.hpp"
#include "media/task_window.hpp"

namespace vulcine::media {
namespace {

class ReadAhead : public Source {
public:
    ReadAhead(std::unique_ptr<Source> source, std::stop_source stop)
        : source_(std::move(source)), stop_(std::move(stop)) {
        reel_ = source_->reel();
        frameSize_ = layoutSize(reel_.video.layout, reel_.video.width, reel_.video.height);
    }

    ~ReadAhead() override { stop_.request_stop(); }

    std::optional<Item> read() override {
        if (items_.empty()) {
            while (!window_.full()) window_.push(frameSize_, [this] { return readFrame(); });
            items_ = window_.pop();
        }
        if (items_.empty()) return std::nullopt;
        Item item = std::move(items_.front());
        items_.pop_front();
        return item;
    }

private:
    /// The packets up to the next video packet, or a good many if none comes.
    std::deque<Item> readFrame() {
        constexpr size_t most = 64;
        std::deque<Item> items;
        while (items.size() < most && (items.empty() || !std::holds_alternative<VideoPacket>(items.back()))) {
            // It stays set if reading throws.
            if (std::exchange(ended_, true)) break;
            auto item = source_->read();
            if (!item) break;
            ended_ = false;
            items.push_back(std::move(*item));
        }
        return items;
    }

    std::unique_ptr<Source> source_;
    std::stop_source stop_;
    size_t frameSize_ = 0;
    bool ended_ = false;
    std::deque<Item> items_;
    TaskWindow<std::deque<Item>> window_{1, 512 * mebibyte};
};

}  // namespace

std::unique_ptr<Source> readAhead(std::unique_ptr<Source> source, std::stop_source stop) {
    return std::make_unique<ReadAhead>(std::move(source), std::move(stop));
}

}  // namespace vulcine::media
