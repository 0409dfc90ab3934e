#include "codecs/apv/profiles.hpp"

#include <algorithm>

namespace vulcine::apv {
namespace {

const std::vector<Profile>& profiles() {
    using enum ColorModel;
    static const std::vector<Profile> table{
        {"422-10", 33, {YCbCr, 10, false, 1}},
        {"422-12", 44, {YCbCr, 12, false, 1}},
        {"444-10", 55, {YCbCr, 10}},
        {"444-12", 66, {YCbCr, 12}},
        {"4444-10", 77, {YCbCr, 10, true}},
        {"4444-12", 88, {YCbCr, 12, true}},
        {"400-10", 99, {Gray, 10}},
    };
    return table;
}

struct Level {
    uint32_t code;
    double lumaSamples;              ///< A second.
    std::array<double, 4> megabits;  ///< A second, in each band.
};

constexpr std::array<Level, 14> levels{{
    {30, 3'041'280, {8, 11, 15, 23}},
    {33, 6'082'560, {16, 21, 30, 45}},
    {60, 15'667'200, {39, 54, 76, 114}},
    {63, 31'334'400, {78, 108, 152, 227}},
    {90, 66'846'720, {114, 159, 222, 333}},
    {93, 133'693'440, {227, 317, 444, 666}},
    {120, 265'420'800, {455, 637, 892, 1338}},
    {123, 530'841'600, {910, 1274, 1784, 2675}},
    {150, 1'061'683'200, {1820, 2548, 3567, 5350}},
    {153, 2'123'366'400, {3639, 5095, 7133, 10699}},
    {180, 4'777'574'400, {7278, 10189, 14265, 21397}},
    {183, 8'493'465'600, {14556, 20378, 28529, 42793}},
    {210, 16'986'931'200, {29111, 40756, 57058, 85586}},
    {213, 33'973'862'400, {58222, 81511, 114115, 171172}},
}};

PixelFormat nearestFormat(const PixelFormat& wanted) {
    if (wanted.model == ColorModel::Gray && !wanted.alpha) return {ColorModel::Gray, 10};
    return {ColorModel::YCbCr, wanted.depth <= 10 ? 10U : 12U, wanted.alpha,
            wanted.chromaShiftX > 0 && !wanted.alpha ? 1U : 0U};
}

}  // namespace

const Profile* findProfile(uint32_t code) {
    const auto found = std::ranges::find(profiles(), code, &Profile::code);
    return found != profiles().end() ? &*found : nullptr;
}

const Profile& chooseProfile(const Settings& settings, const PixelFormat& wanted) {
    if (!settings.contains("profile"))
        return *std::ranges::find(profiles(), nearestFormat(wanted), &Profile::format);
    std::vector<std::string> names;
    for (const Profile& profile : profiles()) names.push_back(profile.name);
    return profiles()[chooseSetting(settings, "profile", names)];
}

void chooseLevel(FrameHeader& header, Rational frameRate, uint64_t frameBytes, uint32_t band) {
    const TileGrid grid = header.grid();
    const double samples =
        frameRate.value() * grid.frameColumns * grid.frameRows * macroblockSize * macroblockSize;
    const double megabits = frameRate.value() * static_cast<double>(frameBytes) * 8e-6;
    for (const Level& level : levels) {
        header.level = level.code;
        header.band = band;
        while (header.band + 1 < level.megabits.size() && megabits > level.megabits[header.band])
            ++header.band;
        if (samples <= level.lumaSamples && megabits <= level.megabits[header.band]) return;
    }
}

}  // namespace vulcine::apv
