#pragma once

// The values of options. Each function throws UsageError for text that it cannot read.

#include <string>
#include <utility>

#include "vulcine/video_info.hpp"

namespace vulcine::cli {

/// A whole number, 0 or more.
int64_t parseCount(const std::string& text);
/// `4G`, `1.5G` or `512M`, in powers of 1024.
uint64_t parseByteCount(const std::string& text);
/// `24`, `24000/1001`, `12.5`, or `23.976` and its kin for the rates over 1001.
Rational parseFrameRate(const std::string& text);
/// `A:B`, where either may be left out.
std::pair<int64_t, int64_t> parseFrameRange(const std::string& text);
/// `1920x1080`.
std::pair<uint32_t, uint32_t> parsePictureSize(const std::string& text);
/// The same, where a size over the limits is the user's fault and not the data's.
std::pair<uint32_t, uint32_t> parseOutputSize(const std::string& text);
/// `1920x1080+960+540`.
Rectangle parseRegion(const std::string& text);
/// `2`, `4` or `8`, or `1` for none.
uint32_t parseReduction(const std::string& text);

}  // namespace vulcine::cli
