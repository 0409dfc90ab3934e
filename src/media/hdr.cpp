#include "media/hdr.hpp"

#include <cstring>

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace vulcine::media {
namespace {

template <class Data>
std::optional<Data> find(const SideData& sideData, int type) {
    const auto found = sideData.find(type);
    if (found == sideData.end() || found->second.size() < sizeof(Data)) return std::nullopt;
    Data data;
    std::memcpy(&data, found->second.data(), sizeof data);
    return data;
}

template <class Data>
void add(SideData& sideData, int type, const Data& data) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&data);
    sideData.try_emplace(type, bytes, bytes + sizeof data);
}

AVRational& coordinateOf(AVMasteringDisplayMetadata& data, size_t point, size_t axis) {
    return point < 3 ? data.display_primaries[point][axis] : data.white_point[axis];
}

double valueOf(AVRational ratio) {
    return ratio.den != 0 ? av_q2d(ratio) : 0;
}

MasteringDisplay displayOf(AVMasteringDisplayMetadata data) {
    MasteringDisplay display{{}, valueOf(data.max_luminance), valueOf(data.min_luminance)};
    for (size_t i = 0; i < 8; ++i)
        display.chromaticities[i / 2][i % 2] = valueOf(coordinateOf(data, i / 2, i % 2));
    return display;
}

AVMasteringDisplayMetadata sideDataOf(const MasteringDisplay& display) {
    AVMasteringDisplayMetadata data{.min_luminance = av_d2q(display.minLuminance, INT_MAX),
                                    .max_luminance = av_d2q(display.maxLuminance, INT_MAX),
                                    .has_primaries = 1,
                                    .has_luminance = 1};
    for (size_t i = 0; i < 8; ++i)
        coordinateOf(data, i / 2, i % 2) = av_d2q(display.chromaticities[i / 2][i % 2], INT_MAX);
    return data;
}

}  // namespace

void shareHdrMetadata(Reel& reel) {
    constexpr int displayType = AV_PKT_DATA_MASTERING_DISPLAY_METADATA;
    constexpr int lightType = AV_PKT_DATA_CONTENT_LIGHT_LEVEL;
    VideoInfo& video = reel.video;
    if (const auto display = find<AVMasteringDisplayMetadata>(reel.sideData, displayType))
        video.masteringDisplay = displayOf(*display);
    if (const auto light = find<AVContentLightMetadata>(reel.sideData, lightType))
        video.contentLight = {light->MaxCLL, light->MaxFALL};
    if (video.masteringDisplay) add(reel.sideData, displayType, sideDataOf(*video.masteringDisplay));
    if (const auto& light = video.contentLight)
        add(reel.sideData, lightType, AVContentLightMetadata{light->brightestPixel, light->brightestFrame});
}

}  // namespace vulcine::media
