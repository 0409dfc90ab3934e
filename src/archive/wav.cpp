#include "archive/wav.hpp"

#include <optional>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vulcine::archive {
namespace {

constexpr uint32_t integerTag = 1;
constexpr uint32_t floatTag = 3;
constexpr uint32_t extensibleTag = 0xfffe;
constexpr uint64_t plainFormatSize = 16;
constexpr uint64_t extensibleFormatSize = 40;

Wav readFormat(const Data& chunk) {
    if (chunk.size() < plainFormatSize) throw DataError("the fmt chunk of the WAV file is too short");
    const bool extensible = AV_RL16(chunk.data()) == extensibleTag && chunk.size() >= extensibleFormatSize;
    const uint32_t tag = extensible ? AV_RL32(&chunk[24]) : AV_RL16(chunk.data());
    Wav wav{tag == floatTag, AV_RL16(&chunk[2]), AV_RL32(&chunk[4])};
    wav.sampleBytes = (AV_RL16(&chunk[14]) + 7) / 8;
    wav.validBits = AV_RL16(&chunk[extensible ? 18 : 14]);
    const bool knownSize = wav.isFloat ? wav.sampleBytes == 4 || wav.sampleBytes == 8 : wav.sampleBytes <= 4;
    if ((tag != integerTag && tag != floatTag) || !knownSize || wav.blockBytes() == 0 ||
        wav.blockBytes() != AV_RL16(&chunk[12]) || wav.sampleRate == 0 || wav.sampleRate > INT32_MAX) {
        throw UnsupportedData("its samples are not plain PCM");
    }
    return wav;
}

}  // namespace

Wav readWav(uint64_t size, const std::function<Data(Extent)>& read) {
    constexpr uint64_t firstChunk = 12;
    constexpr uint64_t chunkHead = 8;
    const std::string start(textOf(read({0, std::min(size, firstChunk)})));
    if (!start.ends_with("WAVE") ||
        !(start.starts_with("RIFF") || start.starts_with("RF64") || start.starts_with("BW64"))) {
        throw DataError("not a WAV file: it starts with neither RIFF nor RF64");
    }
    std::optional<Wav> wav;
    std::optional<uint64_t> largeSize;
    for (uint64_t offset = firstChunk; offset + chunkHead <= size;) {
        const Data head = read({offset, chunkHead});
        const std::string_view name = textOf(head).substr(0, 4);
        const Extent body{offset + chunkHead, AV_RL32(&head[4])};
        if (name == "data") {
            if (!wav) throw UnsupportedData("its samples come before their format");
            // One that was written to a pipe has no size.
            const uint64_t declared =
                body.size != UINT32_MAX ? body.size : largeSize.value_or(size - body.offset);
            wav->samples = {body.offset, declared / wav->blockBytes() * wav->blockBytes()};
            return *wav;
        }
        if (body.end() > size) break;
        if (name == "fmt ") wav = readFormat(read({body.offset, std::min(body.size, extensibleFormatSize)}));
        if (name == "ds64" && body.size >= 16) {
            const Data dataSize = read({body.offset + 8, 8});
            largeSize = AV_RL64(dataSize.data());
        }
        offset = body.end() + body.size % 2;
    }
    throw DataError("the file is cut short: it ends before its samples");
}

}  // namespace vulcine::archive
