#include "archive/sound.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::archive {
namespace {

constexpr uint32_t pcmPacketSamples = 4096;

/// RAWcooked's archives may hold AIFF and AIFF-C.
SampleStorage aiffStorage(View header) {
    constexpr size_t firstChunk = 12;
    constexpr size_t sampleSizeAt = 14;
    constexpr size_t compressionAt = 26;
    for (size_t offset = firstChunk; offset + compressionAt + 4 <= header.size();) {
        const View chunk = header.subspan(offset);
        const size_t size = AV_RB32(&chunk[4]);
        if (textOf(chunk).starts_with("COMM")) {
            const std::string_view compression = size >= 22 ? textOf(chunk).substr(compressionAt, 4) : "NONE";
            const uint32_t bytes = (AV_RB16(&chunk[sampleSizeAt]) + 7) / 8;
            if (bytes > 0) return {bytes, compression != "sowt", compression == "raw "};
        }
        offset += 8 + size + size % 2;
    }
    throw DataError("its AIFF header is damaged");
}

SampleStorage storageOf(View header) {
    if (textOf(header).starts_with("FORM")) return aiffStorage(header);
    const Wav wav = readWav(header.size(), [&](Extent extent) {
        const View part = header.subspan(extent.offset, extent.size);
        return Data(part.begin(), part.end());
    });
    return {wav.sampleBytes, false, wav.sampleBytes == 1};
}

}  // namespace

matroska::Track SoundStorer::add(const std::string& name, media::File file, const Wav& wav,
                                 uint32_t trackNumber) {
    auto flac = FlacEncoder::suits(wav) ? std::make_unique<FlacEncoder>(wav) : nullptr;
    matroska::Track track{.number = trackNumber,
                          .sampleRate = wav.sampleRate,
                          .channels = wav.channels,
                          .sampleBits = 8 * wav.sampleBytes,
                          .isDefault = feeds_.empty()};
    track.codec = flac ? "A_FLAC" : wav.isFloat ? "A_PCM/FLOAT/IEEE" : "A_PCM/INT/LIT";
    if (flac) track.configuration = flac->configuration();

    feeds_.push_back({std::move(file), wav, std::move(flac)});
    Feed& feed = feeds_.back();
    feed.entry.kind = Kind::Sound;
    feed.entry.name = name;
    feed.entry.size = feed.file.size();
    feed.entry.track = trackNumber;
    feed.parts.before = feed.readPart({0, wav.samples.offset});
    return track;
}

void SoundStorer::storeUntil(int64_t time, Writer& writer) {
    while (!feeds_.empty()) {
        Feed& first = *std::ranges::min_element(feeds_, {}, &Feed::time);
        if (first.time() > time) return;
        first.storeNext(writer);
    }
}

void SoundStorer::finish(Writer& writer) {
    storeUntil(INT64_MAX - 1, writer);
    for (; !feeds_.empty(); feeds_.pop_front()) {
        Feed& feed = feeds_.front();
        const uint64_t end = feed.wav.samples.end();
        feed.parts.after = feed.readPart({end, feed.entry.size.value_or(end) - end});
        feed.entry.md5 = feed.hasher.finish();
        writer.add(feed.entry, feed.parts);
    }
}

int64_t SoundStorer::Feed::time() const {
    if (bytesRead == wav.samples.size) return INT64_MAX;
    return av_rescale(bytesRead / wav.blockBytes(), AV_TIME_BASE, wav.sampleRate);
}

Data SoundStorer::Feed::readPart(Extent extent) {
    const Data bytes = readExtent(file, extent);
    hasher.add(bytes);
    return compressPiece(bytes);
}

void SoundStorer::Feed::storeNext(Writer& writer) {
    const uint64_t most = uint64_t{flac ? flac->packetSamples() : pcmPacketSamples} * wav.blockBytes();
    const Bytes samples(std::min(most, wav.samples.size - bytesRead));
    file.readAt(wav.samples.offset + bytesRead, samples);
    hasher.add(samples);
    const int64_t duration = av_rescale(samples.size() / wav.blockBytes(), AV_TIME_BASE, wav.sampleRate);
    entry.packets.push_back(
        writer.addPacket(entry.track, flac ? flac->encode(samples) : samples, time(), duration));
    bytesRead += samples.size();
}

void rebuildSound(const media::File& archive, const Entry& entry, const matroska::Track& track,
                  const Sink& sink) {
    const Data before = entry.before.load(archive);
    sink(before);
    std::optional<FlacDecoder> flac;
    if (track.codec == "A_FLAC") {
        flac.emplace(track.configuration, storageOf(before));
    } else if (!track.codec.starts_with("A_PCM")) {
        throw DataError("its track is neither FLAC nor PCM");
    }
    std::optional<std::string> damage;
    uint64_t done = before.size();
    for (const Extent& packet : entry.packets) {
        checkWithin(archive, packet);
        Data samples;
        try {
            samples = readExtent(archive, packet);
            if (flac) samples = flac->decode(samples);
        } catch (const DataError& error) {
            if (!damage) damage = error.what();
            uint64_t size = flac ? flac->packetBytes() : packet.size;
            // The last packet may be shorter.
            if (entry.size && &packet == &entry.packets.back())
                size = std::min(size, *entry.size - done - entry.after.loadedSize(archive));
            samples.assign(size, 0);
        }
        sink(samples);
        done += samples.size();
    }
    sink(entry.after.load(archive));
    if (damage) throw DataError(*damage);
}

}  // namespace vulcine::archive
