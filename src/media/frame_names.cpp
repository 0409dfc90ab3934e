#include "media/frame_names.hpp"

#include <cctype>
#include <map>

#include <fmt/core.h>

namespace vulcine::media {
namespace {

constexpr std::string_view decimal = "0123456789";
constexpr size_t mostDigits = 18;

std::string withLowerExtension(std::string_view name) {
    const std::string extension = extensionOf(name);
    return std::string(name.substr(0, name.size() - extension.size())) + extension;
}

}  // namespace

std::optional<NamePattern> NamePattern::parse(const std::string& name) {
    if (pictureCodecOf(name).empty() && extensionOf(name) != ".dng") return std::nullopt;
    for (size_t percent = name.size(); percent-- > 0;) {
        if (name[percent] != '%') continue;
        const size_t letter = name.find_first_not_of(decimal, percent + 1);
        const std::string width = name.substr(percent + 1, letter - percent - 1);
        if (name[letter] != 'd' || width.size() > 3) continue;
        // As in `100%done`.
        if (width.empty() && std::isalpha(static_cast<unsigned char>(name[letter + 1])) != 0) continue;
        return NamePattern{name.substr(0, percent), static_cast<size_t>(parseNumber(width).value_or(0)),
                           name.substr(letter + 1)};
    }
    return std::nullopt;
}

std::string NamePattern::name(int64_t number) const {
    return prefix + fmt::format("{:0{}}", number, std::max<size_t>(digits, 1)) + suffix;
}

std::optional<int64_t> NamePattern::match(std::string_view name) const {
    if (name.size() <= prefix.size() + suffix.size() || !name.starts_with(prefix) ||
        !withLowerExtension(name).ends_with(withLowerExtension(suffix))) {
        return std::nullopt;
    }
    return parseNumber(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
}

std::optional<int64_t> parseNumber(std::string_view digits) {
    if (digits.empty() || digits.find_first_not_of(decimal) != std::string_view::npos) return std::nullopt;
    while (digits.size() > 1 && digits.front() == '0') digits.remove_prefix(1);
    if (digits.size() > mostDigits) return std::nullopt;
    return std::stoll(std::string(digits));
}

std::vector<std::string_view> numbersIn(std::string_view name) {
    const std::string_view stem = name.substr(0, name.rfind('.'));
    std::vector<std::string_view> runs;
    for (size_t start = stem.find_first_of(decimal); start != std::string_view::npos;) {
        runs.push_back(stem.substr(start, stem.find_first_not_of(decimal, start) - start));
        start = stem.find_first_of(decimal, start + runs.back().size());
    }
    return runs;
}

std::string shapeOf(const std::string& name) {
    std::string shape;
    const char* next = name.data();
    for (const std::string_view run : numbersIn(name)) {
        shape.append(next, run.data()).push_back('/');
        next = run.data() + run.size();
    }
    return shape.append(next, name.data() + name.rfind('.')) + extensionOf(name);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

std::string extensionOf(std::string_view name) {
    const size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? "" : lowerCase(name.substr(dot));
}

std::string pictureCodecOf(std::string_view name) {
    static const std::map<std::string, std::string> codecs{
        {".dpx", "dpx"},       {".tif", "tiff"},     {".tiff", "tiff"},  {".png", "png"},
        {".exr", "exr"},       {".jpg", "mjpeg"},    {".jpeg", "mjpeg"}, {".jp2", "jpeg2000"},
        {".j2k", "jpeg2000"},  {".j2c", "jpeg2000"}, {".bmp", "bmp"},    {".tga", "targa"},
        {".prores", "prores"},
    };
    const auto found = codecs.find(extensionOf(name));
    return found == codecs.end() ? "" : found->second;
}

}  // namespace vulcine::media
