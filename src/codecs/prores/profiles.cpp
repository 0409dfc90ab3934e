#include "codecs/prores/profiles.hpp"

#include <algorithm>

#include "util/math.hpp"

namespace vulcine::prores {
namespace {

// The customary matrices. XQ has its luma matrix for chroma too.
// clang-format off
constexpr Weights proxyLuma{
     4,  7,  9, 11, 13, 14, 15, 63,    7,  7, 11, 12, 14, 15, 63, 63,
     9, 11, 13, 14, 15, 63, 63, 63,   11, 11, 13, 14, 63, 63, 63, 63,
    11, 13, 14, 63, 63, 63, 63, 63,   13, 14, 63, 63, 63, 63, 63, 63,
    13, 63, 63, 63, 63, 63, 63, 63,   63, 63, 63, 63, 63, 63, 63, 63};
constexpr Weights proxyChroma{
     4,  7,  9, 11, 13, 14, 63, 63,    7,  7, 11, 12, 14, 63, 63, 63,
     9, 11, 13, 14, 63, 63, 63, 63,   11, 11, 13, 14, 63, 63, 63, 63,
    11, 13, 14, 63, 63, 63, 63, 63,   13, 14, 63, 63, 63, 63, 63, 63,
    13, 63, 63, 63, 63, 63, 63, 63,   63, 63, 63, 63, 63, 63, 63, 63};
constexpr Weights light{
     4,  5,  6,  7,  9, 11, 13, 15,    5,  5,  7,  8, 11, 13, 15, 17,
     6,  7,  9, 11, 13, 15, 15, 17,    7,  7,  9, 11, 13, 15, 17, 19,
     7,  9, 11, 13, 14, 16, 19, 23,    9, 11, 13, 14, 16, 19, 23, 29,
     9, 11, 13, 15, 17, 21, 28, 35,   11, 13, 16, 17, 21, 28, 35, 41};
constexpr Weights standard{
     4,  4,  5,  5,  6,  7,  7,  9,    4,  4,  5,  6,  7,  7,  9,  9,
     5,  5,  6,  7,  7,  9,  9, 10,    5,  5,  6,  7,  7,  9,  9, 10,
     5,  6,  7,  7,  8,  9, 10, 12,    6,  7,  7,  8,  9, 10, 12, 15,
     6,  7,  7,  9, 10, 11, 14, 17,    7,  7,  9, 10, 11, 14, 17, 21};
constexpr Weights high{
     4,  4,  4,  4,  4,  4,  4,  4,    4,  4,  4,  4,  4,  4,  4,  4,
     4,  4,  4,  4,  4,  4,  4,  4,    4,  4,  4,  4,  4,  4,  4,  5,
     4,  4,  4,  4,  4,  4,  5,  5,    4,  4,  4,  4,  4,  5,  5,  6,
     4,  4,  4,  4,  5,  5,  6,  7,    4,  4,  4,  4,  5,  6,  7,  7};
constexpr Weights extreme{
     2,  2,  2,  2,  2,  2,  2,  2,    2,  2,  2,  2,  2,  2,  2,  2,
     2,  2,  2,  2,  2,  2,  2,  2,    2,  2,  2,  2,  2,  2,  2,  3,
     2,  2,  2,  2,  2,  2,  3,  3,    2,  2,  2,  2,  2,  3,  3,  3,
     2,  2,  2,  2,  3,  3,  3,  4,    2,  2,  2,  2,  3,  3,  4,  4};
// clang-format on

constexpr size_t hq = 3;
constexpr size_t first444 = 4;
constexpr std::array<Profile, 6> profiles{{
    {"proxy", "422 Proxy", "apco", 1, {proxyLuma, proxyChroma}, 96},
    {"lt", "422 LT", "apcs", 1, {light, light}, 70},
    {"standard", "422", "apcn", 1, {standard, standard}, 38},
    {"hq", "422 HQ", "apch", 1, {high, high}, 18},
    {"4444", "4444", "ap4h", 0, {high, high}, 18},
    {"4444xq", "4444 XQ", "ap4x", 0, {extreme, extreme}, 5},
}};

/// A row of the target data rates in Apple's ProRes white paper.
struct PublishedRate {
    int64_t pixels;
    Rational frameRate;
    std::array<int64_t, 6> megabits;  ///< A second, by profile.

    int64_t bytes(size_t profile) const {
        return megabits[profile] * 125'000 * frameRate.den / frameRate.num;
    }
};

constexpr Rational ntsc{30000, 1001};
constexpr std::array<PublishedRate, 10> publishedRates{{
    {720 * 486, ntsc, {12, 29, 42, 63, 94, 141}},
    {720 * 576, {25, 1}, {12, 28, 41, 61, 92, 138}},
    {960 * 720, ntsc, {19, 44, 63, 94, 141, 212}},
    {1280 * 720, ntsc, {23, 51, 73, 110, 165, 247}},
    {1280 * 1080, ntsc, {38, 87, 126, 189, 283, 424}},
    {1440 * 1080, ntsc, {38, 87, 126, 189, 283, 424}},
    {1920 * 1080, ntsc, {45, 102, 147, 220, 330, 495}},
    {2048 * 1080, ntsc, {52, 116, 168, 251, 377, 566}},
    {2048 * 1556, ntsc, {70, 157, 226, 340, 509, 764}},
    {3840 * 2160, ntsc, {182, 410, 589, 884, 1326, 1989}},
}};

}  // namespace

const Profile* findProfile(std::string_view fourcc) {
    const auto found = std::ranges::find(profiles, fourcc, &Profile::fourcc);
    return found != profiles.end() ? &*found : nullptr;
}

const Profile& chooseProfile(const Settings& settings, bool prefer444) {
    if (!settings.contains("profile")) return profiles[prefer444 ? first444 : hq];
    std::vector<std::string> names;
    names.reserve(profiles.size());
    for (const Profile& profile : profiles) names.emplace_back(profile.name);
    return profiles[chooseSetting(settings, "profile", names)];
}

// Between the published sizes it is interpolated, and beyond them it is in proportion to the area.
uint64_t targetBytes(const Profile& profile, uint32_t width, uint32_t height) {
    const size_t column = &profile - profiles.data();
    const int64_t pixels = int64_t{width} * height;
    const PublishedRate& smallest = publishedRates.front();
    const PublishedRate& largest = publishedRates.back();
    if (pixels >= largest.pixels || pixels < smallest.pixels) {
        // In a small or thin picture, the padding of macroblocks is a large part of what is coded.
        const PublishedRate& nearest = pixels < smallest.pixels ? smallest : largest;
        const int64_t padded = int64_t{roundUp(width, macroblockSize)} * roundUp(height, macroblockSize);
        return nearest.bytes(column) *
               (pixels < smallest.pixels ? std::min(padded, smallest.pixels) : pixels) / nearest.pixels;
    }
    const auto above = std::ranges::upper_bound(publishedRates, pixels, {}, &PublishedRate::pixels);
    const auto below = std::prev(above);
    return below->bytes(column) + (above->bytes(column) - below->bytes(column)) * (pixels - below->pixels) /
                                      (above->pixels - below->pixels);
}

}  // namespace vulcine::prores
