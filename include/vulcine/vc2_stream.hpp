#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace vulcine {

/// Cuts a raw VC-2 stream into packets: gives the size of the frame that starts `bytes`, with both its
/// fields, all its fragments and any end of sequence. That is known once the next frame's picture header is
/// in sight. Until then there is no value: read more, or say that the stream has `ended`, which
/// always gives one. The remains of a frame whose headers are lost make a packet that fails to decode.
/// `configuration` is that of the described stream, for frames that have no sequence header, or else empty.
std::optional<size_t> vc2FrameSize(std::span<const uint8_t> bytes, std::span<const uint8_t> configuration,
                                   bool ended = false);

}  // namespace vulcine
