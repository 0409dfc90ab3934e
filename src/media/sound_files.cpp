#include "media/sound_files.hpp"

#include "media/stream_mapping.hpp"

namespace vulcine::media {

void SoundFiles::add(const fs::path& path, Reel& reel, const std::shared_ptr<Journal>& journal) {
    auto demuxer = std::make_unique<Demuxer>(path, DemuxerOptions{journal, "wav"});
    demuxer->analyse();
    reel.tracks.push_back(trackOf(*demuxer->context().streams[0]));
    reel.tracks.back().tags.merge(portableTags(demuxer->context().metadata));
    sounds_.push_back({std::move(demuxer)});
}

std::optional<TrackPacket> SoundFiles::read(const Reel& reel, std::optional<int64_t> time) {
    for (size_t i = 0; i < sounds_.size(); ++i) {
        Sound& sound = sounds_[i];
        if (!sound.demuxer) continue;
        if (time && sound.reached > rescale(*time, reel.timeBase, reel.tracks[i].timeBase)) continue;
        if (auto packet = sound.demuxer->read()) {
            sound.reached = packet->pts + packet->duration;
            return TrackPacket{i, std::move(packet)};
        }
        sound.demuxer.reset();
    }
    return std::nullopt;
}

}  // namespace vulcine::media
