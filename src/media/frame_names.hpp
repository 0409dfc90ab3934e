#pragma once

// The names of numbered pictures. Names are bytes in no particular encoding.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vulcine::media {

/// A file name with a place for a number.
struct NamePattern {
    std::string prefix;
    size_t digits = 0;  ///< Shorter numbers get leading zeros.
    std::string suffix;

    /// Reads a picture's name with `%d` or `%06d` in it. Every other character stands for itself.
    static std::optional<NamePattern> parse(const std::string& name);

    std::string name(int64_t number) const;
    /// The number in a name that fits, with any count of leading zeros and its extension in either case.
    std::optional<int64_t> match(std::string_view name) const;
};

/// No value unless the text is all digits, and few enough to leave room for sums.
std::optional<int64_t> parseNumber(std::string_view digits);

/// The runs of digits before a name's extension.
std::vector<std::string_view> numbersIn(std::string_view name);
/// What names with an extension have in common that differ only in their numbers.
std::string shapeOf(const std::string& name);

std::string lowerCase(std::string_view text);
/// In lower case, with its dot. Empty if there is none.
std::string extensionOf(std::string_view name);
/// FFmpeg's name for the codec of a picture with this name. Empty if it is no picture.
std::string pictureCodecOf(std::string_view name);

}  // namespace vulcine::media
