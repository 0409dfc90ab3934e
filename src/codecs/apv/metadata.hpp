#pragma once

// The metadata of an access unit (RFC 9924, 5.3.10 and 8).

#include <optional>
#include <string>

#include "codecs/apv/fields.hpp"
#include "vulcine/video_info.hpp"

namespace vulcine::apv {

struct Metadata {
    std::optional<MasteringDisplay> masteringDisplay;
    std::optional<ContentLight> contentLight;
    std::string t35;                 ///< As the value of `t35Tag`.
    std::vector<uint8_t> frameHash;  ///< OpenAPV's: an MD5 for each plane. It is only read.
    bool damaged = false;
};

/// Adds what one unit holds.
void readMetadata(ByteSpan unit, Metadata& metadata);

/// Empty if there is nothing to say. Throws UsageError if `t35` is not hexadecimal.
std::vector<uint8_t> writeMetadata(const Metadata& metadata);

}  // namespace vulcine::apv
