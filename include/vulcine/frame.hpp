#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vulcine/device.hpp"
#include "vulcine/packet.hpp"
#include "vulcine/pixel_format.hpp"

namespace vulcine {

namespace gpu {
class Buffer;
}

/// Something wrong with one frame.
struct Damage {
    std::optional<uint32_t> slice;  ///< Counted from 0. No value when the whole frame is affected.
    std::string cause;

    /// `slice 3: CRC mismatch`, or the cause alone.
    std::string text() const;
};

/// A picture in device memory.
///
/// A frame is complete when you receive it and never changes afterwards. Copies share its memory,
/// which is reused only once the last of them is gone. Any thread may use or drop a frame.
struct Frame {
    struct Plane {
        uint64_t address = 0;  ///< A VkDeviceAddress.
        uint32_t stride = 0;   ///< Bytes from one row to the next.
    };

    uint32_t width = 0;
    uint32_t height = 0;
    PixelFormat format;
    std::array<Plane, 4> planes;
    std::shared_ptr<const gpu::Buffer> memory;

    int64_t time = 0;
    int64_t duration = 0;
    std::vector<Damage> damage;  ///< Empty unless the decoder was told to salvage.
    /// Those of `VideoInfo::tags` that have another value for this frame, such as a camera's white balance.
    std::map<std::string, std::string> tags;
};

/// Makes a frame from pixels in a layout, and waits for it. A `rawvideo` Decoder does so for streams.
Frame upload(const Device& device, const Bytes& pixels, uint32_t width, uint32_t height,
             std::string_view layout);

/// Fetches a frame's pixels in a layout of its format. A `rawvideo` Encoder does so for streams.
Bytes download(const Device& device, const Frame& frame, std::string_view layout);

}  // namespace vulcine
