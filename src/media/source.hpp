#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>

#include "media/journal.hpp"
#include "media/reel.hpp"

namespace vulcine::media {

using Allocator = std::function<Bytes(size_t)>;

/// Frames `first` up to, and without, `end`.
struct FrameRange {
    static constexpr int64_t unbounded = std::numeric_limits<int64_t>::max();

    int64_t first = 0;
    int64_t end = unbounded;

    bool isWhole() const { return first == 0 && end == unbounded; }
};

/// The pictures of a file that has no header.
struct RawFormat {
    uint32_t width = 0;
    uint32_t height = 0;
    std::string layout;
};

struct SourceOptions {
    FrameRange range;
    Rational frameRate;  ///< Replaces the input's rate and times.
    std::optional<RawFormat> raw;
    bool tracks = true;  ///< Whether to read anything beside the video.
    bool audio = true;
    bool fallback = true;  ///< Whether libavcodec may decode the video.
    /// Gives the memory that pictures are read into. Called on many threads, and not before the first `read`.
    Allocator allocate = [](size_t size) { return Bytes(size); };
    std::shared_ptr<Journal> journal = std::make_shared<Journal>();
};

/// An input, read ahead in the background. Its times start at 0.
///
///     const auto source = openSource("reel.mkv");
///     Decoder decoder(device, source->reel().video);
///     while (auto packet = source->readVideo()) decoder.send(*packet);
class Source {
public:
    virtual ~Source() = default;

    const Reel& reel() const { return reel_; }

    /// The next packet of any track. Damage outside a frame goes to the journal.
    virtual std::optional<Item> read() = 0;

    /// The next video packet, hidden or not. Throws FaultError for one that is known to be damaged.
    std::optional<Packet> readVideo();

protected:
    Reel reel_;
};

/// `path` is a container, a picture, a folder of numbered pictures, a pattern like `name_%06d.dpx`,
/// or `-` for standard input.
std::unique_ptr<Source> openSource(const fs::path& path, const SourceOptions& options = {});

}  // namespace vulcine::media
