#include "archive/matroska.hpp"

#include "media/frame_clock.hpp"

namespace vulcine::archive::matroska {
namespace {

enum TrackId : uint32_t {
    TrackNumber = 0xd7,
    TrackUid = 0x73c5,
    TrackType = 0x83,
    FlagDefault = 0x88,
    FlagLacing = 0x9c,
    DefaultDuration = 0x23e383,
    Language = 0x22b59c,
    CodecId = 0x86,
    CodecPrivate = 0x63a2,
    Video = 0xe0,
    FlagInterlaced = 0x9a,
    FieldOrderId = 0x9d,
    PixelWidth = 0xb0,
    PixelHeight = 0xba,
    DisplayWidth = 0x54b0,
    DisplayHeight = 0x54ba,
    DisplayUnit = 0x54b2,
    Colour = 0x55b0,
    MatrixCoefficients = 0x55b1,
    Range = 0x55b9,
    TransferCharacteristics = 0x55ba,
    Primaries = 0x55bb,
    Audio = 0xe1,
    SamplingFrequency = 0xb5,
    Channels = 0x9f,
    BitDepth = 0x6264,
};

enum TagId : uint32_t {
    Tag = 0x7373,
    Targets = 0x63c0,
    TagTrackUid = 0x63c5,
    SimpleTag = 0x67c8,
    TagName = 0x45a3,
    TagString = 0x4487,
};

constexpr int nanoseconds = 1'000'000'000;

ebml::Writer videoOf(const VideoInfo& video) {
    ebml::Writer fields;
    fields.number(PixelWidth, video.width).number(PixelHeight, video.height);
    if (video.fieldOrder == FieldOrder::Progressive) {
        fields.number(FlagInterlaced, 2);
    } else if (video.fieldOrder != FieldOrder::Unknown) {
        fields.number(FlagInterlaced, 1)
            .number(FieldOrderId, video.fieldOrder == FieldOrder::TopFirst ? 1 : 6);
    }
    if (const Rational aspect = video.sampleAspect; aspect.known() && aspect.num != aspect.den) {
        constexpr uint64_t ratioOnly = 3;
        fields.number(DisplayWidth, uint64_t{video.width} * aspect.num)
            .number(DisplayHeight, uint64_t{video.height} * aspect.den)
            .number(DisplayUnit, ratioOnly);
    }
    return fields.master(Colour, ebml::Writer()
                                     .number(MatrixCoefficients, video.color.matrix)
                                     .number(Range, static_cast<uint64_t>(video.color.range))
                                     .number(TransferCharacteristics, video.color.transfer)
                                     .number(Primaries, video.color.primaries));
}

/// Some writers put FFV1 behind a Video for Windows header.
void unwrap(Track& track) {
    constexpr size_t headerSize = 40;
    if (track.codec != "V_MS/VFW/FOURCC" || track.configuration.size() < headerSize) return;
    if (textOf(track.configuration).substr(16, 4) != "FFV1") return;
    track.codec = "V_FFV1";
    track.configuration.erase(track.configuration.begin(), track.configuration.begin() + headerSize);
}

Rational rateOf(uint64_t frameDuration) {
    constexpr int largestTerm = 30000;
    AVRational rate{};
    if (frameDuration > INT64_MAX) return {};
    av_reduce(&rate.num, &rate.den, nanoseconds, static_cast<int64_t>(frameDuration), largestTerm);
    return media::exactRate(media::fromAv(rate));
}

}  // namespace

ebml::Writer writeTrack(const Track& track) {
    ebml::Writer fields;
    fields.number(TrackNumber, track.number)
        .number(TrackUid, track.number)
        .number(TrackType, track.isVideo() ? 1 : 2)
        .number(FlagDefault, track.isDefault ? 1 : 0)
        .number(FlagLacing, 0)
        .text(Language, "und")
        .text(CodecId, track.codec);
    if (track.isVideo()) {
        fields.number(DefaultDuration,
                      media::rescale(1, media::inverse(track.video.frameRate), {1, nanoseconds}));
        fields.master(Video, videoOf(track.video));
    } else {
        fields.master(Audio, ebml::Writer()
                                 .real(SamplingFrequency, track.sampleRate)
                                 .number(Channels, track.channels)
                                 .number(BitDepth, track.sampleBits));
    }
    if (!track.configuration.empty()) fields.binary(CodecPrivate, track.configuration);
    return ebml::Writer().master(TrackEntry, fields);
}

Track readTrack(ebml::Reader& reader, const ebml::Element& entry) {
    Track track;
    for (const ebml::Element& field : reader.children(entry)) {
        if (field.id == TrackNumber) track.number = reader.number(field);
        if (field.id == CodecId) track.codec = reader.text(field).c_str();
        if (field.id == CodecPrivate) track.configuration = reader.bytes(field.body);
        if (field.id == DefaultDuration) track.video.frameRate = rateOf(reader.number(field));
        if (field.id != Video) continue;
        for (const ebml::Element& size : reader.children(field)) {
            if (size.id == PixelWidth) track.video.width = reader.number(size);
            if (size.id == PixelHeight) track.video.height = reader.number(size);
        }
    }
    unwrap(track);
    return track;
}

ebml::Writer writeBlockHead(uint32_t track, uint64_t packetSize) {
    constexpr uint8_t keyFrame = 0x80;
    const auto block = ebml::Writer().variable(track).bigEndian(0, 2).bigEndian(keyFrame, 1);
    return ebml::Writer().wideHead(SimpleBlock, block.size() + packetSize).raw(block.bytes());
}

ebml::Writer writeTags(const std::vector<Track>& tracks) {
    ebml::Writer all;
    for (const Track& track : tracks) {
        auto tags = track.video.tags;
        if (track.video.timecode) tags["TIMECODE"] = track.video.timecode->text();
        if (tags.empty()) continue;
        ebml::Writer fields;
        fields.master(Targets, ebml::Writer().number(TagTrackUid, track.number));
        for (const auto& [name, value] : tags) {
            fields.master(SimpleTag, ebml::Writer().text(TagName, name).text(TagString, value));
        }
        all.master(Tag, fields);
    }
    return all;
}

}  // namespace vulcine::archive::matroska
