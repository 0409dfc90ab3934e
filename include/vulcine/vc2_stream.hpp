#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace vulcine {

/// Cuts a raw VC-2 stream into packets: gives the size of the frame that starts `bytes`, with both its
/// fields, all its fragments and any end of sequence. That is known once the next frame's picture header is
/// in sight. Until then there is no value: read more, or at the end of the stream take all that is left.
/// `configuration` is that of the described stream, for frames that have no sequence header, or else empty.
std::optional<size_t> vc2FrameSize(std::span<const uint8_t> bytes, std::span<const uint8_t> configuration);

}  // namespace vulcine
